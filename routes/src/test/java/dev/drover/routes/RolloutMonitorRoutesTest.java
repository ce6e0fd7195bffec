package dev.drover.routes;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.routes.support.RolloutRouteTestBase;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tag;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The Events and the gauges of a rollout whose canary is the edge {@code b}. */
class RolloutMonitorRoutesTest extends RolloutRouteTestBase {
    private static final String SPEC = "spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}],"
            + " rollout: {waves: [{matchLabels: {name: b}}], %s}}";

    private void passFirstRevision() {
        paint("red");
        hub.put(POLICY, SPEC.formatted(""));
        eventually(() -> assertThat(events()).contains("Normal Complete", "Normal Ready"));
    }

    private List<String> events() {
        return hub.events.stream()
                .filter(event -> event.at("/involvedObject/kind").asText().equals("Propagation"))
                .map(event ->
                        event.path("type").asText() + " " + event.path("reason").asText())
                .toList();
    }

    private List<String> warnings() {
        return events().stream().filter(event -> event.startsWith("Warning")).toList();
    }

    /** Each series is given as the values of its labels, and then its own value. */
    private void expect(String gauge, String... series) {
        eventually(() -> assertThat(meters.find(gauge).gauges())
                .map(each -> labels(each) + " " + (long) each.value())
                .containsExactlyInAnyOrder(series));
    }

    private static String labels(Gauge gauge) {
        return gauge.getId().getTags().stream().map(Tag::getValue).collect(joining(" "));
    }

    @Test
    void aSoakAndAnApprovalAreNamedAndNeitherLooksLikeAFault() {
        passFirstRevision();
        hub.put(POLICY, SPEC.formatted("soak: 1h, approve: [2]"));
        paint("blue");

        expect("drover.rollout.revision", "shop 2");
        expect("drover.rollout.waiting", "shop Soak 1");
        eventually(() -> assertThat(meters.find("drover.rollout.waiting.until").gauges())
                .map(gauge ->
                        Instant.ofEpochSecond((long) gauge.value()).toString().replace("Z", ""))
                .singleElement()
                .satisfies(end -> assertThat(
                                hub.status(POLICY).at("/rollout/waiting/until").asText())
                        .startsWith(end)));
        expect("drover.problems", "a Held 1", "c Held 1");

        hub.put(POLICY, SPEC.formatted("approve: [2]"));
        expect("drover.rollout.waiting", "shop Approval 1");
        expect("drover.rollout.wave", "shop 2");
        expect("drover.rollout.waiting.until");
        eventually(() -> assertThat(events()).containsSubsequence("Normal Soak", "Normal Approval"));
        assertThat(warnings()).isEmpty();

        hub.delete(POLICY);
        expect("drover.rollout.revision");
        expect("drover.rollout.waiting");
    }

    @Test
    void aBrokenCanaryIsNotReadyThenHaltsTheRolloutThenIsRolledBack() {
        passFirstRevision();
        paint("broken");
        expect("drover.rollout.waiting", "shop NotReady 1");
        expect("drover.problems", "a Held 1", "b NotReady 1", "c Held 1");

        hub.put(POLICY, SPEC.formatted("deadline: 1s"));
        expect("drover.rollout.waiting", "shop Failed 1");
        expect("drover.rollout.failed.edges", "shop 1");
        expect("drover.rollout.rolled.back", "shop 0");

        hub.put(POLICY, SPEC.formatted("deadline: 1s, onFailure: Rollback"));
        expect("drover.rollout.rolled.back", "shop 1");
        expectColours("red", "red", "red");
        eventually(() -> assertThat(warnings()).containsExactly("Warning Failed", "Warning DeadlineMissed"));
    }
}
