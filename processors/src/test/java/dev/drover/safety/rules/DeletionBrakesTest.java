package dev.drover.safety.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.safety.rules.DeletionBrake.Limit;
import dev.drover.safety.rules.DeletionBrake.Limits;
import dev.drover.safety.rules.DeletionBrake.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DeletionBrakesTest {
    private static final long NOW = 1_800_000_000_000L;
    private static final Limits ONE_OBJECT = new Limits(Optional.of(1), Optional.empty());

    private static PendingDeletion deletion(String object, String edge) {
        return new PendingDeletion(object, edge, List.of(), 0, 1, Set.of());
    }

    private static DeletionBrake engagedOn(String edge) {
        return DeletionBrake.IDLE.review(List.of(deletion("x", edge), deletion("y", edge)), true, ONE_OBJECT, NOW);
    }

    private static long after(Duration span) {
        return NOW + span.toMillis();
    }

    @Test
    void aTeamIsForgottenOnceItsCountAndItsReleaseHaveLapsed() {
        DeletionBrake counting = DeletionBrake.IDLE.after(List.of(deletion("x", "a")), NOW);
        DeletionBrakes brakes = new DeletionBrakes(Map.of(
                "counting", counting,
                "released", engagedOn("a").release(List.of(), NOW, 2),
                "engaged", engagedOn("a")));
        assertThat(brakes.withoutIdleTeams(after(Duration.ofMinutes(9)))).isEqualTo(brakes);
        assertThat(brakes.withoutIdleTeams(after(Duration.ofMinutes(11))).byOwner())
                .containsOnlyKeys("released", "engaged");
        assertThat(brakes.withoutIdleTeams(after(Duration.ofDays(2))).byOwner()).containsOnlyKeys("engaged");
    }

    @Test
    void anEdgeNamesOnlyTheBrakesThatHoldItsCopies() {
        DeletionBrakes brakes =
                new DeletionBrakes(Map.of("one", engagedOn("a"), "two", engagedOn("a"), "three", engagedOn("b")));
        assertThat(brakes.explain("a").orElseThrow())
                .startsWith("the brake of the team one is engaged")
                .endsWith("engaged too: two");
        assertThat(brakes.explain("c")).isEmpty();
    }

    @Test
    void aSummarisedBrakeStaysEngagedAndItsReleaseCoversOnlyWhatWasSeenWaiting() {
        Scope any = new Scope(Set.of(Scope.ANY), Set.of(Scope.ANY), NOW, 0);
        List<PendingDeletion> waiting = List.of(deletion("x", "a"));
        DeletionBrake restored = new DeletionBrake(Map.of(), Map.of(), Limit.OBJECTS, any, 0, Scope.NONE);
        assertThat(restored.review(waiting, true, ONE_OBJECT, NOW).isEngaged()).isTrue();
        assertThat(restored.review(List.of(), true, ONE_OBJECT, NOW).isEngaged())
                .isFalse();

        DeletionBrake released =
                restored.review(waiting, false, ONE_OBJECT, NOW).release(waiting, NOW, 2);
        assertThat(released.released()).isEqualTo(new Scope(Set.of("x"), Set.of("a"), NOW, 2));
    }
}
