package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.hub.StatusWriter.Outcome;
import dev.drover.hub.StatusWriter.Result;
import dev.drover.monitor.ObjectEventBean;
import dev.drover.monitor.ObjectProblemReader;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteTestBase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;

class ObjectEventRoutesTest extends RouteTestBase {
    private void refuseOn(String edge, ProblemReason reason) {
        edges.faults.put(
                edge,
                CompletableFuture.completedFuture(new RequestOutcome.Refused(new Problem(reason, "no"), List.of())));
    }

    private List<JsonNode> objectEvents() {
        return hub.events.stream()
                .filter(event -> event.at("/involvedObject/kind").asText().equals("ConfigMap"))
                .toList();
    }

    private List<String> eventsIn(String namespace) {
        return objectEvents().stream()
                .filter(event -> event.at("/metadata/namespace").asText().equals(namespace))
                .map(event -> event.at("/involvedObject/name").asText() + " "
                        + event.path("reason").asText() + " "
                        + event.path("message").asText())
                .toList();
    }

    /** Lets time run fast. The queue of checks notices that only when it gets a key. */
    private void soon(ThrowingRunnable assertion) {
        eventually(() -> {
            skipped.addAndGet(Duration.ofMillis(250).toNanos());
            template.sendBody("work:object-problems", MemoryHub.key("ConfigMap/none/none"));
            assertion.run();
        });
    }

    /** Delivers some ConfigMaps in each namespace to the edges, under one policy. */
    private void deliver(int count, String... namespaces) {
        for (String namespace : namespaces) {
            hub.put("Namespace//" + namespace, "{}");
            IntStream.range(0, count).forEach(n -> hub.put("ConfigMap/" + namespace + "/c" + n, "{}"));
        }
        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [{namespaces: %s}]}".formatted(List.of(namespaces)));
        eventually(() -> assertThat(hub.status(POLICY).at("/copies/applied").asInt())
                .isEqualTo(2 * (count + 1) * namespaces.length));
    }

    @Test
    void anObjectGetsOneEventForEachReasonHoweverManyEdgesHaveIt() {
        deliverSettings();
        refuseOn("a", ProblemReason.FORBIDDEN);
        refuseOn("b", ProblemReason.FORBIDDEN);
        hub.put(SETTINGS, "data: {colour: blue}");
        eventually(() -> assertThat(hub.status(POLICY).path("problems")).hasSize(2));
        soon(() -> assertThat(eventsIn("shop")).containsExactly("settings Forbidden On a and 1 other edge: no"));

        refuseOn("b", ProblemReason.REJECTED);
        hub.put(SETTINGS, "data: {colour: green}");
        soon(() -> assertThat(eventsIn("shop")).hasSize(2).endsWith("settings Rejected On b: no"));
    }

    @Test
    void anEventThatTheHubMissedIsSentAgain() {
        deliverSettings();
        CompletableFuture<Result> answer = new CompletableFuture<>();
        hub.eventFaults.put("shop", answer);
        lose("b");
        soon(() -> assertThat(answer.getNumberOfDependents()).isPositive());

        hub.eventFaults.clear();
        answer.complete(new Result(Outcome.FAILED, "away"));
        soon(() -> assertThat(eventsIn("shop")).containsExactly("settings Unreachable On b: no answer"));
    }

    @Test
    void aLostEdgeGivesEveryObjectAnEventAtALimitedRateAndNoNamespaceHoldsUpAnother() {
        deliver(25, "shop", "hanging", "refusing");
        CompletableFuture<Result> hanging = new CompletableFuture<>();
        hub.eventFaults.put("hanging", hanging);
        hub.eventFaults.put("refusing", CompletableFuture.completedFuture(new Result(Outcome.INVALID, "quota")));
        long began = System.nanoTime();
        lose("b");

        soon(() -> assertThat(eventsIn("shop")).hasSize(25).doesNotHaveDuplicates());
        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(25 * 50));
        assertThat(objectEvents()).hasSize(25);
        hanging.complete(new Result(Outcome.INVALID, "timed out"));
    }

    @Test
    void aNamespaceWithFewProblemsDoesNotWaitForOneWithMany() {
        deliver(200, "shop");
        hub.put("Namespace//small", "{}");
        lose("b");
        soon(() -> assertThat(eventsIn("shop")).isNotEmpty());

        hub.put("ConfigMap/small/one", "{}");
        hub.put("Propagation.drover.dev//small", EVERYWHERE.replace("shop", "small"));
        soon(() -> assertThat(eventsIn("small")).hasSize(1));
        assertThat(objectEvents().subList(0, Math.min(200, objectEvents().size())))
                .anyMatch(event -> event.at("/metadata/namespace").asText().equals("small"));
    }

    @Test
    void aTeamIsNotToldWhyAnAdminsPolicyHoldsACopy() {
        hub.put("EdgeGrant.drover.dev//shop", "spec: {namespaces: [shop], clusters: {}}");
        deliverSettings();
        hub.edit(POLICY, EVERYWHERE.replace("spec: {", "spec: {suspend: true, "));
        eventually(() -> assertThat(hub.status(POLICY).path("observedGeneration"))
                .hasToString(hub.get(POLICY).at("/metadata/generation").toString()));
        hub.put(SETTINGS, "data: {colour: blue}");

        soon(() -> assertThat(eventsIn("shop"))
                .singleElement()
                .asString()
                .startsWith("settings Held On a")
                .endsWith("an admin's policy sends this copy, and its status has the cause"));
    }

    /** Whether a Drover that starts now finds an object due an Event, a minute later. */
    private boolean isDueAfterRestart(ObjectKey object) {
        AtomicLong nanos = new AtomicLong();
        ObjectEventBean restarted =
                new ObjectEventBean(new ObjectProblemReader(wiring.reports), hub, nanos::get, wiring.clock);
        assertThat(restarted.readStoredEvents()).isCompletedWithValue(true);
        restarted.check(object);
        nanos.set(Duration.ofMinutes(1).toNanos());
        return restarted.eventFor(object) != null;
    }

    @Test
    void aRestartRepeatsNoStoredEventAndMakesUpForOneThatIsMissing() {
        deliverSettings();
        lose("b");
        soon(() -> assertThat(eventsIn("shop")).hasSize(1));
        assertThat(isDueAfterRestart(MemoryHub.key(SETTINGS))).isFalse();

        hub.events.clear();
        assertThat(isDueAfterRestart(MemoryHub.key(SETTINGS))).isTrue();
    }

    @Test
    void anObjectThatIsCreatedAgainGetsAnEventOfItsOwn() {
        deliverSettings();
        lose("b");
        soon(() -> assertThat(eventsIn("shop")).hasSize(1));

        hub.put(SETTINGS, "metadata: {uid: another}");
        soon(() -> assertThat(objectEvents())
                .map(event -> event.at("/involvedObject/uid").asText())
                .containsExactly(SETTINGS, "another"));
    }
}
