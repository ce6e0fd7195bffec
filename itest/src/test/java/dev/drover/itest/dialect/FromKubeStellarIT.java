package dev.drover.itest.dialect;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.itest.support.GuideTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Follows docs/guides/from-kubestellar.md, on objects made as Open Cluster Management's agent makes them. */
@PullEdges("edge-2")
@Tag("slow")
class FromKubeStellarIT extends KubeStellarTestBase {
    private static final String GROUP = "work.open-cluster-management.io";
    private static final String JOB =
            "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}";

    private final ObjectRef work = new ObjectRef(GROUP + "/v1", "AppliedManifestWork", "", ns);
    private final ObjectRef agent =
            new ObjectRef("apps/v1", "Deployment", "open-cluster-management-agent", "klusterlet-agent");
    private final ObjectRef job = new ObjectRef("batch/v1", "Job", ns, "once");
    private final ObjectRef kept = settings.named("kept");

    private final Map<ObjectRef, String> manifests = Map.of(
            web,
            Manifests.deployment(2, "web:1"),
            service,
            Manifests.SERVICE,
            job,
            JOB,
            settings,
            "data: {colour: red, size: large}",
            kept,
            "data: {colour: red, size: large}");

    @Test
    @NeedsProcessBackend
    void workloadsAreTakenOverWithoutARestartAndAreThenDroversOwn() {
        fleet.edges.forEach(this::runOpenClusterManagement);
        fleet.edges.forEach(edge -> eventually(() -> assertThat(pods(edge)).hasSize(3)));
        fleet.edges.forEach(edge -> edge.patch(kept, Manifests.BLUE));
        List<List<String>> before = fleet.edges.stream().map(this::identities).toList();

        for (TestCluster edge : fleet.edges) {
            Map<String, String> env = Map.of("PATH", fleet.kubectl().getParent() + ":" + System.getenv("PATH"));
            new ChildProcess(
                            Stream.of(
                                    "bash",
                                    GuideTestBase.EXAMPLES.resolve("leave-ocm.sh"),
                                    "--kubeconfig",
                                    edge.kubeconfig()),
                            env)
                    .awaitExit()
                    .orFail();
            assertThat(edge.listLike(new ObjectRef("v1", "Pod", agent.namespace(), "")))
                    .isEmpty();
            assertThat(edge.has(work)).isFalse();
        }
        manifests.forEach(hub::apply);
        bind(ALL, clause("objectNames: [web, once, settings]"), clause("objectNames: [kept], createOnly: true"));
        awaitTrue(bindingPolicy, "Synced");
        letDroverCatchUp();
        assertThat(fleet.edges.stream().map(this::identities)).isEqualTo(before);
        for (TestCluster edge : fleet.edges) {
            assertField(edge, kept, "/data", "{colour: blue, size: large}");
            assertThat(manifests.keySet())
                    .allMatch(ref -> Ownership.owner(edge.get(ref)).isPresent());
        }

        hub.apply(settings, Manifests.RED);
        hub.apply(kept, "data: {shape: round}");
        bind(ALL, clause("objectNames: [settings, kept]"));
        for (TestCluster edge : fleet.edges) {
            awaitField(edge, settings, "/data", "{colour: red}");
            // The size came with the installation, so it goes. The colour was edited on the edge, so it stays.
            awaitField(edge, kept, "/data", "{colour: blue, shape: round}");
        }
        List.of(web, service, job).forEach(this::awaitGone);
    }

    private void runOpenClusterManagement(TestCluster edge) {
        applyForThisTest(
                edge,
                new ObjectRef("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", work.plural() + "." + GROUP),
                """
                spec:
                  group: %s
                  scope: Cluster
                  names: {kind: AppliedManifestWork, plural: appliedmanifestworks}
                  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
                """.formatted(GROUP));
        eventually(() -> edge.apply(
                work, "metadata: {finalizers: [cluster.open-cluster-management.io/applied-manifest-work-cleanup]}"));
        applyForThisTest(edge, ObjectRef.ofNamespace(agent.namespace()), Manifests.EMPTY);
        edge.apply(agent, Manifests.deployment());
        applyForThisTest(edge, namespace, Manifests.EMPTY);
        String owner = "{apiVersion: %s, kind: %s, name: %s, uid: %s}"
                .formatted(work.apiVersion(), work.kind(), work.name(), edge.uid(work));
        manifests.forEach((ref, body) -> {
            ObjectNode object = (ObjectNode) TestCluster.yaml(body);
            object.put("apiVersion", ref.apiVersion()).put("kind", ref.kind());
            object.set("metadata", TestCluster.yaml("{name: %s, ownerReferences: [%s]}".formatted(ref.name(), owner)));
            edge.write("POST", ref.collection() + "?fieldManager=work", "application/json", object)
                    .orThrow();
        });
    }

    private List<JsonNode> pods(TestCluster edge) {
        return edge.listLike(new ObjectRef("v1", "Pod", ns, ""));
    }

    /** The UID of each object and pod, and the Service's address. */
    private List<String> identities(TestCluster edge) {
        return Stream.concat(manifests.keySet().stream().map(edge::get), pods(edge).stream())
                .map(object -> object.at("/metadata/uid").asText() + Json.write(object.at("/spec/clusterIP")))
                .sorted()
                .toList();
    }
}
