package dev.drover.itest;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** A test on the shared fleet. It finds everything running, no policy, and an empty hub namespace of its own. */
@ExtendWith({SharedFleet.class, Modes.class})
abstract class Scenario {
    static final String EVERY_EDGE = "{selector: {}}";
    static final String ANY_ONE_EDGE = "{selector: {}, count: 1}";

    final String ns = "test-" + UUID.randomUUID().toString().substring(0, 8);
    final String group = ns + ".example.com";
    final String wholeNamespace = "{namespaces: [" + ns + "]}";

    final Ref namespace = Ref.ofNamespace(ns);
    final Ref policy = Ref.ofPolicy(ns);
    final Ref settings = new Ref("v1", "ConfigMap", ns, "settings");
    final Ref service = new Ref("v1", "Service", ns, "web");
    final Ref web = new Ref("apps/v1", "Deployment", ns, "web");
    final Ref gadget = new Ref(group + "/v1", "Gadget", ns, "lamp");
    final Ref gadgets = new Ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "gadgets." + group);

    Fleet fleet;
    RunningDrover drover;
    Site hub;
    Site edge1;
    Site edge2;

    private final Deque<Runnable> cleanUps = new ArrayDeque<>();

    @BeforeEach
    final void begin(Fleet shared) {
        fleet = shared;
        drover = fleet.drover;
        hub = fleet.hub;
        edge1 = fleet.edges.get(0);
        edge2 = fleet.edges.get(1);
        drover.clearLog();
        fleet.agents().values().forEach(RunningAgent::clearLog);
        drover.start(droverFlags());
        fleet.startAgents();
        fleet.awaitEdgesReady();
        applyForNow(hub, namespace, Bodies.EMPTY);
    }

    @AfterEach
    final void end(Fleet shared) {
        shared.restore();
        cleanUps.forEach(Runnable::run);
    }

    /** Further flags of {@code drover run}. */
    Object[] droverFlags() {
        return new Object[0];
    }

    /** Applies an object that would disturb other tests, and deletes it when this one ends. */
    void applyForNow(Site site, Ref ref, String body) {
        site.apply(ref, body);
        deleteLater(site, ref);
    }

    /** Deletes an object when this test ends. */
    void deleteLater(Site site, Ref ref) {
        cleanUps.push(() -> site.delete(ref));
    }

    /** For a test whose routes send objects, which Drover will never withdraw. */
    void emptyEdgesLater() {
        cleanUps.push(() -> fleet.edges.forEach(edge -> edge.delete(namespace)));
    }

    void defineGadgets(Site site, String specSchema) {
        applyForNow(site, gadgets, Bodies.gadgets(group, specSchema));
        eventually(() -> site.listLike(gadget));
    }

    static String only(Site edge) {
        return "{selector: {matchLabels: {name: %s}}}".formatted(edge.name());
    }

    /** Sends this test's namespace to some edges. */
    void propagate(String clusters) {
        propagate(policy, clusters, wholeNamespace);
    }

    void propagate(Ref name, String clusters, String rules) {
        hub.apply(name, "spec: {clusters: %s, objects: [%s]}".formatted(clusters, rules));
    }

    List<Site> holders(Ref ref) {
        return fleet.edges.stream().filter(edge -> edge.has(ref)).toList();
    }

    /** Waits until exactly these edges hold an object. */
    void awaitOn(Ref ref, Site... edges) {
        eventually(() -> assertThat(holders(ref)).as("the edges with %s", ref).containsExactly(edges));
    }

    void awaitGone(Ref ref) {
        awaitOn(ref);
    }

    /** Waits until the part of an object at a JSON pointer equals some YAML. */
    void awaitField(Site site, Ref ref, String pointer, String expected) {
        eventually(() -> assertField(site, ref, pointer, expected));
    }

    void assertField(Site site, Ref ref, String pointer, String expected) {
        assertThat(site.get(ref).at(pointer))
                .as("%s of %s on %s", pointer, ref, site)
                .isEqualTo(Site.yaml(expected));
    }

    void awaitTrue(Ref ref, String condition) {
        eventually(() -> assertThat(fleet.isTrue(ref, condition))
                .withFailMessage(
                        () -> ref + " is not " + condition + ": " + hub.get(ref).path("status"))
                .isTrue());
    }

    int readyOnHub() {
        return hub.get(web).at("/status/readyReplicas").asInt();
    }

    void awaitReadyOnHub(int replicas) {
        eventually(
                () -> assertThat(readyOnHub()).as("ready replicas on the hub").isEqualTo(replicas));
    }

    /** Waits until this test's policy shows a problem, and returns its message. */
    String awaitProblem(Site edge, Object object, String reason) {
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
     * A barrier, to show that something does not happen. It takes a marker all the way through Drover: delivered,
     * reported, and withdrawn after the grace. Whatever was due before it has by then had its turn.
     */
    void letDroverCatchUp() {
        Ref marker = new Ref("node.k8s.io/v1", "RuntimeClass", "", ns);
        Ref markerPolicy = policy.named(ns + "-marker");
        hub.apply(marker, "handler: marker");
        propagate(markerPolicy, EVERY_EDGE, "{kinds: [RuntimeClass], names: [%s]}".formatted(ns));
        awaitOn(marker, edge1, edge2);
        awaitTrue(markerPolicy, "Ready");
        hub.delete(markerPolicy);
        hub.delete(marker);
        awaitGone(marker);
    }
}
