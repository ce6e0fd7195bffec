package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.app.HubWiring;
import dev.drover.core.copy.DesiredState;
import dev.drover.gate.Gate;
import dev.drover.routes.support.RouteTestBase;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.DeletionBrakes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Adds a gate like a maintenance window to the chain, and nothing else. */
class TimedGateRoutesTest extends RouteTestBase {
    private static final String OLD = "ConfigMap/shop/old";

    private volatile Instant opensAt = Instant.EPOCH;

    @Override
    protected List<Gate> extraGates() {
        return List.of(
                (copy, desired) -> copy.edge().equals("b") && Instant.now().isBefore(opensAt)
                        ? DesiredState.Hold.until(desired, "its window is closed", opensAt)
                        : desired);
    }

    @Override
    protected HubWiring.SafetySettings safetySettings() {
        return new HubWiring.SafetySettings(false, new DeletionBrake.Limits(Optional.of(10), Optional.of(1)));
    }

    @Test
    void anUpdateAndADeletionWaitForTheGateAndGoAheadWithNoEvent() {
        deliverSettings();
        hub.put(OLD, "data: {a: b}");
        eventually(() -> assertThat(edges.writes).hasSize(6));
        opensAt = Instant.now().plusSeconds(8);

        hub.put(SETTINGS, "data: {colour: blue}");
        hub.delete(OLD);

        expectColour("a", "blue");
        expectProblem(POLICY, "it would be updated, but its window is closed");
        expectProblem(POLICY, "it would be deleted, but its window is closed");
        assertThat(edges.get("b", SETTINGS).at("/data/colour").asText()).isEqualTo("red");
        assertThat(deletions()).noneMatch(write -> write.endsWith("on b"));

        expectColour("b", "blue");
        eventually(() -> assertThat(deletions()).hasSize(2));
        assertThat(Instant.now()).isAfter(opensAt);
    }

    /** The limit is one edge, so the brake would hold a's deletion too if it counted b's. */
    @Test
    void theBrakeCountsADeletionOnlyOnceTheGateLetsItThrough() {
        deliverSettings();
        opensAt = Instant.now().plusSeconds(8);

        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [{kinds: [Namespace], names: [shop]}]}");

        eventually(() -> assertThat(deletions()).hasSize(1).allMatch(write -> write.endsWith("on a")));
        assertThat(wiring.brakeState.get().isEngaged()).isFalse();
        assertThat(wiring.brakeState.get().of(DeletionBrakes.ADMINS).edges()).containsOnlyKeys("a");

        eventually(() -> assertThat(wiring.brakeState.get().isEngaged()).isTrue());
        assertThat(Instant.now()).isAfter(opensAt);
        assertThat(deletions()).hasSize(1);
    }

    private List<String> deletions() {
        return edges.writes.stream().filter(write -> write.startsWith("Delete")).toList();
    }
}
