package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Ownership;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.kube.ApiResponse;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests the changes that {@code kubectl apply} can make and a plain server-side apply cannot, or makes differently. */
public class FidelityIT extends FleetTestBase {
    private static final String TEMPLATE = "/spec/template";

    private final ObjectRef pod = new ObjectRef("v1", "Pod", ns, "solo");

    /** Stores exactly this object, as {@code kubectl create} or {@code replace} would. */
    private static void store(TestCluster cluster, ObjectRef ref, String body) {
        ObjectNode object = (ObjectNode) TestCluster.yaml(body);
        object.put("apiVersion", ref.apiVersion()).put("kind", ref.kind());
        JsonNode stored = cluster.get(ref);
        object.withObjectProperty("metadata")
                .put("name", ref.name())
                .put("resourceVersion", stored.at("/metadata/resourceVersion").asText());
        String path = (stored.isMissingNode() ? ref.collection() : ref.path()) + "?fieldManager=kubectl-create";
        ApiResponse response = cluster.write(stored.isMissingNode() ? "POST" : "PUT", path, "application/json", object);
        assertThat(response.isOk()).as(response::message).isTrue();
    }

    private void propagateWith(String options) {
        hub.apply(policy, "spec: {clusters: %s, objects: [%s], %s}".formatted(only(edge1), wholeNamespace, options));
    }

    private void defineGadgetsEverywhere(String schema) {
        defineGadgets(hub, schema);
        defineGadgets(edge1, schema);
    }

    @Test
    void anEmptiedMapOrListArrivesEmptyAndOthersFieldsStay() {
        defineGadgetsEverywhere("""
                {type: object, properties: {
                  note: {type: string}, size: {type: integer},
                  backup: {type: object, properties: {hourly: {type: boolean}}},
                  tags: {type: array, x-kubernetes-list-type: set, items: {type: string}},
                  hooks: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id],
                          items: {type: object, required: [id], properties: {id: {type: string}}}}}}
                """);
        store(hub, gadget, "spec: {backup: {hourly: true}, tags: [a], hooks: [{id: a}]}");
        propagate(only(edge1));
        awaitOn(gadget, edge1);
        edge1.patch(gadget, "spec: {note: theirs}");

        store(hub, gadget, "spec: {backup: {}, tags: [], hooks: [], size: 1}");
        awaitField(edge1, gadget, "/spec", "{backup: {}, tags: [], hooks: [], size: 1, note: theirs}");
        awaitTrue(policy, "Ready");

        edge1.patch(gadget, "spec: {size: 7}");
        awaitField(edge1, gadget, "/spec/size", "1");
        store(hub, gadget, "spec: {tags: [], size: 2}");
        awaitField(edge1, gadget, "/spec", "{tags: [], size: 2, note: theirs}");
    }

    @Test
    void aFieldThatWasSetWithoutAnApplyStillGoesWhenTheHubDropsIt() {
        defineGadgetsEverywhere(Manifests.ANY_SCHEMA);
        store(hub, gadget, "spec: {backup: {hourly: true}}");
        propagate(only(edge1));
        awaitOn(gadget, edge1);
        store(hub, gadget, "{metadata: {labels: {a: b}}, spec: {backup: {}, size: 1}}");
        awaitField(edge1, gadget, "/spec", "{backup: {}, size: 1}");

        store(hub, gadget, "spec: {backup: {}}");
        awaitField(edge1, gadget, "/spec", "{backup: {}}");
        assertThat(edge1.get(gadget).at("/metadata/labels").has("a")).isFalse();
    }

    @Test
    void adoptionEmptiesWhatTheHubHasEmpty() {
        defineGadgetsEverywhere(Manifests.ANY_SCHEMA);
        edge1.apply(namespace, Manifests.EMPTY);
        edge1.apply(gadget, "spec: {backup: {hourly: true}}");
        store(hub, gadget, "spec: {backup: {}}");
        propagateWith("onConflict: Adopt");
        awaitField(edge1, gadget, "/spec", "{backup: {}}");
    }

    @Test
    void aKeyOfAnyLengthArrives() {
        defineGadgetsEverywhere(Manifests.ANY_SCHEMA);
        String spec = "{? %s : 1, ? %s : 2}".formatted("k".repeat(1025), "é".repeat(60_000));
        store(hub, gadget, "spec: " + spec);
        propagate(only(edge1));
        awaitField(edge1, gadget, "/spec", spec);
        awaitTrue(policy, "Ready");
    }

    @Test
    void aRepeatedVariableIsRepairedBesideOthersVariables() {
        String twice = "{name: LOG, value: info}, {name: LOG, value: debug}";
        String env = TEMPLATE + "/spec/containers/0/env";
        store(hub, web, Manifests.deployment().replace("name: main,", "name: main, env: [%s],".formatted(twice)));
        propagate(only(edge1));
        awaitTrue(policy, "Ready");

        String edit =
                "[{op: replace, path: %s/1/value, value: warn}, {op: add, path: %1$s/-, value: {name: A, value: b}}]";
        edge1.kubectl("-n", ns, "patch", "deploy/web", "--type=json", "-p", TestCluster.yaml(edit.formatted(env)))
                .orFail();
        awaitField(edge1, web, env, "[%s, {name: A, value: b}]".formatted(twice));
    }

    @Test
    void aServiceThatCeasesToBeHeadlessIsRejectedUntilItMayBeRecreated() {
        hub.apply(service, "spec: {clusterIP: None, ports: [{port: 80}]}");
        propagate(only(edge1));
        awaitTrue(policy, "Ready");
        hub.delete(service);
        hub.apply(service, "spec: {ports: [{port: 80}]}");
        assertThat(awaitProblem(edge1, service, "Rejected")).contains("headless", Ownership.RECREATE);

        hub.patch(service, "metadata: {annotations: {%s: 'true'}}".formatted(Ownership.RECREATE));
        eventually(() ->
                assertThat(edge1.get(service).at("/spec/clusterIP").asText()).matches("[0-9.]+"));
    }

    @Test
    void anAdoptedWorkloadChangesItsStrategy() {
        ObjectRef set = new ObjectRef("apps/v1", "StatefulSet", ns, "db");
        String body = Manifests.deployment(0, "db:1") + "  serviceName: db\n";
        edge1.apply(namespace, Manifests.EMPTY);
        edge1.apply(web, Manifests.deployment());
        edge1.apply(set, body);
        hub.apply(web, Manifests.deployment() + "  strategy: {type: Recreate}");
        hub.apply(set, body + "  updateStrategy: {type: OnDelete}");
        propagateWith("onConflict: Adopt");

        awaitField(edge1, web, "/spec/strategy", "{type: Recreate}");
        awaitField(edge1, set, "/spec/updateStrategy", "{type: OnDelete}");
        awaitTrue(policy, "Applied");
    }

    @Test
    void adoptionKeepsLaterEditsAndSoRestartsNoPod() {
        edge1.apply(namespace, Manifests.EMPTY);
        edge1.apply(web, Manifests.deployment());
        edge1.kubectl("-n", ns, "set", "env", "deploy/web", "HTTP_PROXY=http://proxy.example:3128")
                .orFail();
        edge1.kubectl("-n", ns, "rollout", "restart", "deploy/web").orFail();
        JsonNode template = edge1.get(web).at(TEMPLATE);
        hub.apply(web, Manifests.deployment());
        propagateWith("onConflict: Adopt");

        awaitTrue(policy, "Ready");
        assertThat(edge1.get(web).at(TEMPLATE)).isEqualTo(template);
    }

    @Test
    void aPodThatTheEdgeAmendedTakesEveryChangeThatAPodCan() {
        ObjectRef runtime = new ObjectRef("node.k8s.io/v1", "RuntimeClass", "", ns + "-boxed");
        applyForThisTest(
                edge1,
                runtime,
                "{handler: a, scheduling: {nodeSelector: {box: a}, tolerations: [{key: box, operator: Exists}]}}");
        String body = """
                metadata: {labels: {step: "%d"}}
                spec:
                  runtimeClassName: %s
                  nodeSelector: {disk: ssd}
                  containers: [{name: main, image: "web:%1$d", args: [%s]}]
                  tolerations: [{key: own, operator: Exists}]
                """;
        eventually(() -> hub.apply(pod, body.formatted(1, runtime.name(), "a")));
        propagate(only(edge1));
        awaitOn(pod, edge1);
        String uid = edge1.uid(pod);
        JsonNode tolerations = edge1.get(pod).at("/spec/tolerations");

        hub.patch(pod, "metadata: {labels: {step: '2'}}");
        hub.kubectl("-n", ns, "set", "image", "pod/solo", "main=web:2").orFail();
        awaitField(edge1, pod, "/spec/containers/0/image", "web:2");
        assertField(edge1, pod, "/metadata/labels/step", "'2'");
        assertField(edge1, pod, "/spec/nodeSelector", "{disk: ssd, box: a}");
        assertField(edge1, pod, "/spec/tolerations", tolerations.toString());
        awaitTrue(policy, "Applied");

        hub.delete(pod);
        hub.apply(pod, body.formatted(2, runtime.name(), "b"));
        assertThat(awaitProblem(edge1, pod, "Rejected")).contains("pod updates may not change");
        assertThat(edge1.uid(pod)).isEqualTo(uid);
    }

    @Test
    void replicasAreTheEdgesForAsLongAsItHasTheAutoscaler() {
        ObjectRef autoscaler = new ObjectRef("autoscaling/v2", "HorizontalPodAutoscaler", ns, "web");
        hub.apply(web, Manifests.deployment(1, "web:1"));
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
        hub.apply(
                autoscaler,
                "spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}");
        awaitOn(autoscaler, edge1, edge2);
        letDroverCatchUp();

        edge1.patch(web, "spec: {replicas: 4}");
        fleet.restartAll();
        hub.apply(web, Manifests.deployment(2, "web:2"));
        fleet.edges.forEach(edge -> awaitField(edge, web, TEMPLATE + "/spec/containers/0/image", "web:2"));
        awaitTrue(policy, "Ready");
        assertField(edge1, web, "/spec/replicas", "4");
        assertField(edge2, web, "/spec/replicas", "1");

        hub.delete(autoscaler);
        fleet.edges.forEach(edge -> awaitField(edge, web, "/spec/replicas", "2"));
    }

    @Test
    void planNamesWhatARuleMatchesAndIsNeverSent() {
        String labelled = "metadata: {labels: {chart: %s}}".formatted(ns);
        ObjectRef role = new ObjectRef("rbac.authorization.k8s.io/v1", "Role", "kube-system", ns);
        ObjectRef lease = new ObjectRef("coordination.k8s.io/v1", "Lease", ns, "web");
        applyForThisTest(hub, role, labelled);
        Stream.of(lease, settings, settings.named("local")).forEach(ref -> hub.apply(ref, labelled));
        String rules = "[%s, {selector: {matchLabels: {chart: %s}}}]".formatted(wholeNamespace, ns);
        hub.apply(
                policy, "spec: {clusters: %s, objects: %s, except: [{names: [local]}]}".formatted(only(edge1), rules));
        awaitTrue(policy, "Ready");

        assertThat(edgesHolding(settings)).containsExactly(edge1);
        assertThat(edgesHolding(settings.named("local"))).isEmpty();
        assertThat(fleet.command("plan"))
                .containsSubsequence("never sent, since in a kube-* namespace", role.toString())
                .containsSubsequence("never sent, since objects of its kind", lease.toString())
                .doesNotContain("kube-root-ca.crt", "ServiceAccount", "local");
    }
}
