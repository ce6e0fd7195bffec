package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.FakeControllers.patchStatus;
import static dev.drover.itest.support.Manifests.ANY_SCHEMA;
import static dev.drover.itest.support.Manifests.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FakeControllers;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests that the kinds of real applications converge, and that the hub takes and keeps their status. */
@NeedsProcessBackend
public class WorkloadsIT extends FleetTestBase {
    private static final Path WORKLOADS = ChildProcess.PROJECT.resolve("itest/src/test/resources/workloads.yaml");
    private static final String ADMISSION = "admissionregistration.k8s.io/v1";
    private static final String SINCE = "lastTransitionTime: '2030-01-01T00:00:00Z'";
    private static final int ANNOTATION_LIMIT = 256 * 1024;

    /** What the barrier and the ledgers write, and what Kubernetes does by itself. */
    private static final String NOT_COUNTED =
            ".* (runtimeclasses|propagations|configmaps|leases|events|endpoints|endpointslices)"
                    + "|status of (namespaces|apiservices)";

    private final ObjectRef balancer = service.named("public");
    private final ObjectRef ingress = new ObjectRef("networking.k8s.io/v1", "Ingress", ns, "web");
    private final ObjectRef scaler = new ObjectRef("autoscaling/v2", "HorizontalPodAutoscaler", ns, "web");
    private final ObjectRef budget = new ObjectRef("policy/v1", "PodDisruptionBudget", ns, "web");
    private final ObjectRef manual = new ObjectRef("apps/v1", "StatefulSet", ns, "manual");
    private final ObjectRef pod = new ObjectRef("v1", "Pod", ns, "bare");
    private final ObjectRef job = new ObjectRef("batch/v1", "Job", ns, "endless");
    private final ObjectRef cron = new ObjectRef("batch/v1", "CronJob", ns, "report");
    private final ObjectRef claim = new ObjectRef("v1", "PersistentVolumeClaim", ns, "files");
    private final ObjectRef volume = new ObjectRef("v1", "PersistentVolume", "", ns);
    private final ObjectRef quota = new ObjectRef("v1", "ResourceQuota", ns, "few");
    private final ObjectRef apiService =
            new ObjectRef("apiregistration.k8s.io/v1", "APIService", "", "v1.metrics." + group);
    private final List<ObjectRef> webhooks = List.of(
            new ObjectRef(ADMISSION, "ValidatingWebhookConfiguration", "", ns),
            new ObjectRef(ADMISSION, "MutatingWebhookConfiguration", "", ns));
    private final String everything =
            "%s, {selector: {matchLabels: {test: %s}}}, {names: [%s]}".formatted(wholeNamespace, ns, gadgets.name());

    @Test
    void everyKindSettlesAndItsStatusFollowsItsTargets(@TempDir Path folder) throws IOException {
        Path manifest = Files.writeString(
                folder.resolve("workloads.yaml"), Files.readString(WORKLOADS).replace("NS", ns));
        // Their withdrawal would count as writes, and no Namespace can go while an APIService is unavailable.
        fleet.edges.forEach(edge -> eventually(() -> assertThat(edge.listLike(namespace))
                .as("the Namespaces of earlier tests")
                .noneMatch(each -> each.at("/metadata/labels").has("drover.dev/hub"))));
        onHub("apply", "--filename", manifest);
        try {
            List<ObjectRef> extremes = applyExtremes();
            propagate(policy, EVERY_EDGE, everything);
            awaitTrue(policy, "Applied");
            for (TestCluster edge : fleet.edges) {
                assertThat(extremes).allMatch(edge::has);
                actAsControllers(edge);
            }
            awaitHealthy();
            assertQuiet();
            assertThat(webhooks).allMatch(each -> edge1.get(each).findValue("caBundle") != null);

            propagate(policy, only(edge1), everything);
            awaitField(hub, balancer, "/status/loadBalancer/ingress", "[{hostname: edge-1.example.com}]");
            awaitField(hub, claim, "/status/capacity/storage", "1Gi");
            awaitField(hub, scaler, "/status/desiredReplicas", "1");

            hub.delete(policy);
            awaitNothingClaimed();
            awaitGone(web);
        } finally {
            onHub("delete", "--wait=false", "--filename", manifest);
            awaitGone(apiService);
            // A bound volume keeps its finalizer, and would keep any later drain from ending.
            if (edge1.get(volume).at("/status/phase").asText().equals("Bound")) {
                patchStatus(edge1, volume, "{phase: Released}");
            }
            awaitGone(volume);
        }
    }

    /** The largest objects, and the longest and oddest names. */
    private List<ObjectRef> applyExtremes() {
        defineGadgets(hub, ANY_SCHEMA);
        ObjectRef role = new ObjectRef("rbac.authorization.k8s.io/v1", "Role", ns, "");
        Map<ObjectRef, String> bodies = Map.of(
                settings,
                "data: {text: %s}".formatted("x".repeat(1024 * 1024 - 4)),
                gadget.named("g".repeat(253)),
                "spec: {text: %s}".formatted("x".repeat(1_500_000)),
                gadget,
                annotated(ANNOTATION_LIMIT - 1024),
                service.named("s".repeat(63)),
                Manifests.SERVICE,
                role.named("r".repeat(2000)),
                EMPTY,
                role.named(" a?b#c&d+e=f,g;h:é😀\"'\\ {{x}} ${y}"),
                EMPTY,
                role.named("..."),
                EMPTY);
        bodies.forEach(hub::apply);
        return List.copyOf(bodies.keySet());
    }

    private static String annotated(int bytes) {
        return "metadata: {annotations: {a: %s}}".formatted("x".repeat(bytes - 1));
    }

    /** The edges differ wherever real ones would. */
    private void actAsControllers(TestCluster edge) {
        int number = fleet.edges.indexOf(edge) + 1;
        String address = "{loadBalancer: {ingress: [{hostname: %s.example.com}]}}".formatted(edge);
        patchStatus(edge, balancer, address);
        patchStatus(edge, ingress, address);
        patchStatus(edge, scaler, """
                {desiredReplicas: %d, conditions: [{type: AbleToScale, status: 'True', %s}]}
                """.formatted(number, SINCE));
        patchStatus(edge, budget, """
                {observedGeneration: 1, disruptionsAllowed: %d, conditions:
                 [{type: DisruptionAllowed, status: 'True', reason: SufficientPods, message: '', %s}]}
                """.formatted(number, SINCE));
        patchStatus(edge, cron, """
                {lastScheduleTime: '2020-01-01T00:00:00Z', lastSuccessfulTime: '2020-01-01T00:00:0%dZ'}
                """.formatted(number));
        edge.patch(claim, "spec: {volumeName: %s}".formatted(ns));
        patchStatus(edge, claim, "{phase: Bound, capacity: {storage: %dGi}}".formatted(number));
        patchStatus(edge, volume, "{phase: %s}".formatted(number == 1 ? "Bound" : "Available"));
        patchStatus(edge, quota, "{hard: {secrets: '5'}, used: {secrets: '%d'}}".formatted(number));
        String injection = "[{\"op\": \"add\", \"path\": \"/webhooks/0/clientConfig/caBundle\", \"value\": \"Y2E=\"}]";
        webhooks.forEach(each -> edge.kubectl("patch", each.plural(), ns, "--type=json", "--patch", injection)
                .orFail());
    }

    private void awaitHealthy() {
        for (String workload : List.of("deployment/web", "statefulset/db", "daemonset/agent")) {
            onHub("rollout", "status", workload, "--timeout=90s");
        }
        onHub("wait", "--for=condition=Ready", "pod/bare", "--timeout=90s");
        onHub("wait", "--for=condition=AbleToScale", "hpa/web", "--timeout=90s");
        onHub("wait", "--for=condition=DisruptionAllowed", "pdb/web", "--timeout=90s");
        String both = "[{hostname: edge-1.example.com}, {hostname: edge-2.example.com}]";
        awaitField(hub, balancer, "/status/loadBalancer/ingress", both);
        awaitField(hub, ingress, "/status/loadBalancer/ingress", both);
        awaitField(hub, manual, "/status/readyReplicas", "1");
        awaitField(hub, job, "/status/ready", "1");
        awaitField(hub, claim, "/status/phase", "Bound");
        awaitField(hub, volume, "/status/phase", "Available");
        awaitField(hub, cron, "/status/lastSuccessfulTime", "'2020-01-01T00:00:01Z'");
        assertField(edge1, balancer, "/spec/ports/1/nodePort", "30043");
        assertField(edge1, service.named("headless"), "/spec/clusterIP", "None");
        // A quota with a status would have the hub refuse this.
        hub.apply(new ObjectRef("v1", "Secret", ns, "login"), EMPTY);
        awaitOn(new ObjectRef("v1", "Secret", ns, "login"), edge1, edge2);
    }

    private void assertQuiet() {
        letDroverCatchUp();
        Map<String, Object> before = writes();

        fleet.restartAll();
        letDroverCatchUp();

        assertThat(writes()).containsExactlyInAnyOrderEntriesOf(before);
        assertThat(before).containsKeys("edge-1 gadgets", "status of pods", "status of persistentvolumes");
        assertThat(drover.log()).doesNotContain("did not take");
    }

    private Map<String, Object> writes() {
        Map<String, Object> writes = fleet.writes();
        writes.keySet().removeIf(key -> key.matches(NOT_COUNTED));
        writes.put(policy.toString(), hub.get(policy));
        return writes;
    }

    private void awaitNothingClaimed() {
        // Without this condition, kstatus would find each of them current.
        Stream.of(manual, budget, scaler, job)
                .forEach(ref -> eventually(() -> assertThat(TestFleet.hasTrueCondition(hub.get(ref), "Reconciling"))
                        .as("%s is Reconciling", ref)
                        .isTrue()));
        Stream.of(pod, claim, volume).forEach(ref -> awaitField(hub, ref, "/status/phase", "Pending"));
        Stream.of(balancer, ingress).forEach(ref -> awaitField(hub, ref, "/status/loadBalancer", EMPTY));
        awaitField(hub, web, "/status", EMPTY);
        assertThat(drover.log()).doesNotContain("did not take");
    }

    @Test
    void aServiceGoesThroughEveryType() {
        propagate(only(edge1));
        for (String spec : List.of(
                "type: ClusterIP",
                "type: NodePort",
                "type: LoadBalancer, externalTrafficPolicy: Local",
                "type: ExternalName, externalName: web.example.com",
                "type: LoadBalancer, allocateLoadBalancerNodePorts: false",
                "type: ClusterIP")) {
            hub.apply(service, "spec: {%s, ports: [{port: 80}]}".formatted(spec));
            JsonNode wanted = hub.get(service).path("spec");
            awaitField(edge1, service, "/spec/type", wanted.path("type").asText());
            JsonNode copy = edge1.get(service).path("spec");
            assertThat(copy.fieldNames()).toIterable().containsExactlyElementsOf(wanted::fieldNames);
            assertThat(copy.at("/ports/0").has("nodePort"))
                    .isEqualTo(wanted.at("/ports/0").has("nodePort"));
            if (spec.contains("LoadBalancer")) {
                patchStatus(edge1, service, "{loadBalancer: {ingress: [{hostname: a.example.com}]}}");
                awaitField(hub, service, "/status/loadBalancer/ingress/0/hostname", "a.example.com");
            }
        }
        awaitTrue(policy, "Ready");
        awaitField(hub, service, "/status/loadBalancer", EMPTY);
    }

    @Test
    void anIndexedJobIsSuspendedAndResumedAndOneThatFailsAnywhereFails() {
        ObjectRef indexed = job.named("indexed");
        ObjectRef failing = job.named("failing");
        String template = "template: {spec: {restartPolicy: Never, containers: [{name: main, image: tool}]}}";
        hub.apply(indexed, "spec: {completionMode: Indexed, completions: 2, parallelism: 2, %s}".formatted(template));
        hub.apply(failing, "spec: {backoffLimit: 0, %s}".formatted(template));
        propagate(EVERY_EDGE);
        awaitField(hub, indexed, "/status/ready", "2");

        hub.patch(indexed, "spec: {suspend: true}");
        FakeControllers.endPods(edge2, failing, 1, "Failed");
        onHub("wait", "--for=condition=Suspended", "job/indexed", "--timeout=90s");
        onHub("wait", "--for=condition=Failed", "job/failing", "--timeout=90s");
        assertThat(hub.get(failing).at("/status/conditions/1/message").asText()).startsWith("edge-2: ");
        fleet.edges.forEach(edge -> awaitField(edge, indexed, "/status/conditions/0/type", "Suspended"));

        hub.patch(indexed, "spec: {suspend: false}");
        awaitField(hub, indexed, "/status/ready", "2");
        assertThat(hub.get(indexed).path("status").has("conditions")).isFalse();
        fleet.edges.forEach(edge -> FakeControllers.endPods(edge, indexed, 2, "Succeeded"));
        onHub("wait", "--for=condition=Complete", "job/indexed", "--timeout=90s");
        assertField(hub, indexed, "/status/completedIndexes", "'0,1'");
        assertThat(drover.log()).doesNotContain("did not take");
    }

    @Test
    void aProblemFollowsWhatIsWrongWithThePodAndARestartLeavesItAlone() {
        hub.apply(web, Manifests.deployment(1, "web:broken"));
        propagate(only(edge1));
        eventually(() -> assertThat(FakeControllers.pods(edge1, web, "Pending")).hasSize(1));
        ObjectRef waiting = FakeControllers.pods(edge1, web, "Pending").get(0);
        String container = "{containerStatuses: [{name: main, image: web, imageID: '', ready: false, %s}]}";

        patchStatus(edge1, waiting, container.formatted("restartCount: 0, state: {waiting: {reason: ErrImagePull}}"));
        awaitWorstPod("container main waits in ImagePullBackOff");

        patchStatus(edge1, waiting, container.formatted("""
                restartCount: 3, state: {waiting: {reason: CrashLoopBackOff, message: back-off 40s}},
                lastState: {terminated: {reason: OOMKilled, exitCode: 137, message: password hunter2}}
                """));
        awaitWorstPod("container main last exited with OOMKilled (code 137) and is in CrashLoopBackOff");

        JsonNode before = hub.get(policy);
        fleet.restartAll();
        letDroverCatchUp();
        assertThat(hub.get(policy)).isEqualTo(before);
    }

    private void awaitWorstPod(String words) {
        awaitField(
                hub,
                policy,
                "/status/problems/0/message",
                "'0 of 1 replicas are available; worst pod: %s'".formatted(words));
    }

    @Test
    void annotationsThatLeaveNoRoomForTheMarksAreReported() {
        hub.apply(settings, annotated(ANNOTATION_LIMIT));
        propagate(only(edge1));

        assertThat(awaitProblem(edge1, settings, "Rejected")).contains("metadata.annotations: Too long");
    }

    private void onHub(Object... arguments) {
        hub.kubectl(Stream.concat(Stream.of("--namespace", ns), Stream.of(arguments))
                        .toArray())
                .orFail();
    }
}
