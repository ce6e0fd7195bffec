package dev.drover.itest.support;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.DroverProcess;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Is the base of tests on the shared fleet. Each test starts with everything running, no policy, and an empty hub
 * namespace of its own.
 */
@ExtendWith({SharedFleetExtension.class, PullModeExtension.class})
public abstract class FleetTestBase {
    public static final String EVERY_EDGE = "{selector: {}}";
    public static final String ANY_ONE_EDGE = "{selector: {}, count: 1}";

    public final String ns = "test-" + UUID.randomUUID().toString().substring(0, 8);
    public final String group = ns + ".example.com";
    public final String wholeNamespace = "{namespaces: [" + ns + "]}";

    public final ObjectRef namespace = ObjectRef.ofNamespace(ns);
    public final ObjectRef policy = ObjectRef.ofPolicy(ns);
    public final ObjectRef settings = new ObjectRef("v1", "ConfigMap", ns, "settings");
    public final ObjectRef service = new ObjectRef("v1", "Service", ns, "web");
    public final ObjectRef web = new ObjectRef("apps/v1", "Deployment", ns, "web");
    public final ObjectRef gadget = new ObjectRef(group + "/v1", "Gadget", ns, "lamp");
    public final ObjectRef gadgets =
            new ObjectRef("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "gadgets." + group);

    public TestFleet fleet;
    public DroverProcess drover;
    public TestCluster hub;
    public TestCluster edge1;
    public TestCluster edge2;

    private final Deque<Runnable> cleanUps = new ArrayDeque<>();

    @BeforeEach
    final void startFleet(TestFleet shared) {
        fleet = shared;
        drover = fleet.drover;
        hub = fleet.hub;
        edge1 = fleet.edges.get(0);
        edge2 = fleet.edges.get(1);
        drover.clearLog();
        fleet.agents().values().forEach(AgentProcess::clearLog);
        drover.start(droverFlags());
        fleet.startAgents();
        fleet.awaitEdgesReady();
        applyForThisTest(hub, namespace, Manifests.EMPTY);
    }

    @AfterEach
    final void restoreFleet(TestFleet shared) {
        shared.restore();
        cleanUps.forEach(Runnable::run);
    }

    /** Returns further flags for {@code drover run}. */
    protected Object[] droverFlags() {
        return new Object[0];
    }

    /** Applies an object that would disturb other tests, and deletes it when this one ends. */
    public void applyForThisTest(TestCluster cluster, ObjectRef ref, String body) {
        cluster.apply(ref, body);
        deleteLater(cluster, ref);
    }

    /** Deletes an object when this test ends. */
    public void deleteLater(TestCluster cluster, ObjectRef ref) {
        cleanUps.push(() -> cluster.delete(ref));
    }

    /** Deletes this test's Namespace on the edges at its end. Drover never withdraws what a test's routes send. */
    public void emptyEdgesLater() {
        cleanUps.push(() -> fleet.edges.forEach(edge -> edge.delete(namespace)));
    }

    public void defineGadgets(TestCluster cluster, String specSchema) {
        applyForThisTest(cluster, gadgets, Manifests.gadgets(group, specSchema));
        eventually(() -> cluster.listLike(gadget));
    }

    public static String only(TestCluster edge) {
        return "{selector: {matchLabels: {name: %s}}}".formatted(edge.name());
    }

    /** Sends this test's namespace to some edges. */
    public void propagate(String clusters) {
        propagate(policy, clusters, wholeNamespace);
    }

    public void propagate(ObjectRef name, String clusters, String rules) {
        hub.apply(name, "spec: {clusters: %s, objects: [%s]}".formatted(clusters, rules));
    }

    public List<TestCluster> edgesHolding(ObjectRef ref) {
        return fleet.edges.stream().filter(edge -> edge.has(ref)).toList();
    }

    /** Waits until exactly these edges hold an object. */
    public void awaitOn(ObjectRef ref, TestCluster... edges) {
        eventually(
                () -> assertThat(edgesHolding(ref)).as("the edges with %s", ref).containsExactly(edges));
    }

    public void awaitGone(ObjectRef ref) {
        awaitOn(ref);
    }

    /** Waits until the part of an object at a JSON pointer equals some YAML. */
    public void awaitField(TestCluster cluster, ObjectRef ref, String pointer, String expected) {
        eventually(() -> assertField(cluster, ref, pointer, expected));
    }

    public void assertField(TestCluster cluster, ObjectRef ref, String pointer, String expected) {
        assertThat(cluster.get(ref).at(pointer))
                .as("%s of %s on %s", pointer, ref, cluster)
                .isEqualTo(TestCluster.yaml(expected));
    }

    public void awaitTrue(ObjectRef ref, String condition) {
        eventually(() -> assertThat(fleet.isTrue(ref, condition))
                .withFailMessage(
                        () -> ref + " is not " + condition + ": " + hub.get(ref).path("status"))
                .isTrue());
    }

    public int readyOnHub() {
        return hub.get(web).at("/status/readyReplicas").asInt();
    }

    public void awaitReadyOnHub(int replicas) {
        eventually(
                () -> assertThat(readyOnHub()).as("ready replicas on the hub").isEqualTo(replicas));
    }

    /** Waits until this test's policy shows a problem, and returns its message. */
    public String awaitProblem(TestCluster edge, Object object, String reason) {
        StringBuilder message = new StringBuilder();
        eventually(() -> {
            JsonNode status = hub.get(policy).path("status");
            message.append(status.path("problems")
                    .valueStream()
                    .filter(problem -> problem.path("cluster").asText().equals(edge.name())
                            && problem.path("object").asText().equals(object.toString())
                            && problem.path("reason").asText().equals(reason))
                    .findFirst()
                    .orElseThrow(
                            () -> new AssertionError("%s on %s is not %s: %s".formatted(object, edge, reason, status)))
                    .path("message")
                    .asText());
        });
        return message.toString();
    }

    /**
     * Waits until Drover has handled all earlier changes, so that a test can show that something does not happen. A
     * marker object is delivered, reported as ready, and withdrawn after the grace period.
     */
    public void letDroverCatchUp() {
        ObjectRef marker = new ObjectRef("node.k8s.io/v1", "RuntimeClass", "", ns);
        ObjectRef markerPolicy = policy.named(ns + "-marker");
        hub.apply(marker, "handler: marker");
        propagate(markerPolicy, EVERY_EDGE, "{kinds: [RuntimeClass], names: [%s]}".formatted(ns));
        awaitOn(marker, edge1, edge2);
        awaitTrue(markerPolicy, "Ready");
        hub.delete(markerPolicy);
        hub.delete(marker);
        awaitGone(marker);
    }
}
