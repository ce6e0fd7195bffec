package dev.drover.itest.packaging;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.kube.ApiResponse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;

/** Checks that a hub stores objects meant for the edges as they were written. It leaves no cluster-scoped object. */
final class HubAdmissionChecks {
    private static final String CLAIM = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}%s}";

    private final TestCluster hub;
    private final String ns = "admission-" + UUID.randomUUID().toString().substring(0, 8);
    private final Deque<ObjectRef> clusterScoped = new ArrayDeque<>();

    HubAdmissionChecks(TestCluster hub) {
        this.hub = hub;
    }

    void assertAcceptsWhatAnEdgeWould() {
        try {
            applyRulesForTheEdges();
            assertPodIsStoredAsWritten();
            assertNoDefaultClassIsFilledIn();
            assertClaimGrows();
            assertServicesOfAnyNetworkAreAccepted();
            assertAllocatedNodePortsFitAnEdge();
            assertRolesAreAggregated();
            ObjectRef attributes = new ObjectRef("storage.k8s.io/v1", "VolumeAttributesClass", "", ns);
            if (hub.serves(attributes)) {
                assertVolumeAttributesClassGoes(attributes);
            }
        } finally {
            clusterScoped.forEach(hub::delete);
        }
    }

    private void applyRulesForTheEdges() {
        create(ObjectRef.ofNamespace(ns), "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
        hub.apply(
                new ObjectRef("v1", "LimitRange", ns, "limits"),
                "spec: {limits: [{type: Container, default: {cpu: 1}},"
                        + " {type: PersistentVolumeClaim, max: {storage: 1}}]}");
        ObjectRef quota = new ObjectRef("v1", "ResourceQuota", ns, "quota");
        hub.apply(quota, "spec: {hard: {pods: 0}}");
        setStatus(quota, "{hard: {pods: '0'}, used: {pods: '0'}}");
        create(new ObjectRef("storage.k8s.io/v1", "StorageClass", "", ns), """
                metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
                provisioner: example.com/disk""");
        create(new ObjectRef("networking.k8s.io/v1", "IngressClass", "", ns), """
                metadata: {annotations: {ingressclass.kubernetes.io/is-default-class: "true"}}
                spec: {controller: example.com/proxy}""");
    }

    private void assertPodIsStoredAsWritten() {
        JsonNode spec = accepted(new ObjectRef("v1", "Pod", ns, "agent"), """
                spec:
                  priorityClassName: only-on-edges
                  runtimeClassName: only-on-edges
                  serviceAccountName: only-on-edges
                  containers: [{name: main, image: agent, securityContext: {privileged: true}}]""").path("spec");
        assertThat(spec.fieldNames()).toIterable().doesNotContain("priority", "tolerations", "volumes");
        assertThat(spec.at("/containers/0/resources")).isEmpty();

        // A plugin whose cache lags would pass the checks above, so the plugins that ran are checked too.
        List<String> plugins = hub.kubectl("get", "--raw=/metrics")
                .orFail()
                .lines()
                .filter(line -> line.startsWith("apiserver_admission_controller_"))
                .toList();
        assertThat(plugins)
                .anyMatch(line -> line.contains("NamespaceLifecycle"))
                .noneMatch(line -> line.matches(".*name=\"(\\w+Admission(Webhook|Policy)|Default\\w+)\".*"));
    }

    private void assertNoDefaultClassIsFilledIn() {
        JsonNode claim =
                accepted(new ObjectRef("v1", "PersistentVolumeClaim", ns, "plain"), CLAIM.formatted("1Gi", ""));
        assertThat(claim.path("spec").has("storageClassName")).isFalse();
        JsonNode ingress = accepted(
                new ObjectRef("networking.k8s.io/v1", "Ingress", ns, "web"),
                "spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}");
        assertThat(ingress.path("spec").has("ingressClassName")).isFalse();
    }

    private void assertClaimGrows() {
        ObjectRef claim = new ObjectRef("v1", "PersistentVolumeClaim", ns, "data");
        hub.apply(claim, CLAIM.formatted("1Gi", ", storageClassName: only-on-edges"));
        setStatus(claim, "{phase: Bound}");
        accepted(claim, CLAIM.formatted("2Gi", ", storageClassName: only-on-edges"));
    }

    private void assertServicesOfAnyNetworkAreAccepted() {
        ObjectRef service = new ObjectRef("v1", "Service", ns, "web");
        accepted(service, "spec: {ipFamilyPolicy: RequireDualStack, ports: [{port: 80}]}");
        accepted(service, "spec: {ipFamilies: [IPv6], ports: [{port: 80}]}");
    }

    /** KubeStellar's {@code preserve: nodeport} sends the ports that the hub allocates to the edges. */
    private void assertAllocatedNodePortsFitAnEdge() {
        ObjectRef service = new ObjectRef("v1", "Service", ns, "exposed");
        hub.apply(
                service, "spec: {type: NodePort, ports: [{name: a, port: 1}, {name: b, port: 2}, {name: c, port: 3}]}");
        assertThat(hub.get(service).at("/spec/ports"))
                .hasSize(3)
                .allSatisfy(port -> assertThat(port.path("nodePort").asInt()).isBetween(30000, 32767));
    }

    private void assertRolesAreAggregated() {
        for (String role : List.of("admin", "edit", "view")) {
            ObjectRef ref = new ObjectRef("rbac.authorization.k8s.io/v1", "ClusterRole", "", role);
            eventually(() -> assertThat(hub.get(ref).path("rules").toString()).contains("deployments"));
        }
    }

    private void assertVolumeAttributesClassGoes(ObjectRef ref) {
        hub.apply(ref, "{driverName: example.com, parameters: {iops: '500'}}");
        hub.delete(ref);
        eventually(() -> assertThat(hub.has(ref)).as("%s exists", ref).isFalse());
    }

    private void create(ObjectRef ref, String body) {
        clusterScoped.push(ref);
        hub.apply(ref, body);
    }

    private void setStatus(ObjectRef ref, String status) {
        ApiResponse response = hub.write(
                "PATCH", ref.path() + "/status", "application/merge-patch+json", TestCluster.yaml("status: " + status));
        assertThat(response.isOk()).as(response.message()).isTrue();
    }

    private JsonNode accepted(ObjectRef ref, String body) {
        ApiResponse response = hub.dryRun(ref, body);
        assertThat(response.isOk()).as(response.message()).isTrue();
        return response.json();
    }
}
