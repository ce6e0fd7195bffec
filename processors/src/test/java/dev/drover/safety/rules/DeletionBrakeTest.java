package dev.drover.safety.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DeletionBrakeTest {
    private static final long MINUTE = 60_000;
    private static final long NOON = 1_000 * MINUTE;
    private static final DeletionBrake.Limits LIMITS = new DeletionBrake.Limits(Optional.of(5), Optional.of(2));

    private static PendingDeletion loss(String object, String edge, long wantedUntil, PendingDeletion.Trait... traits) {
        return new PendingDeletion(object, edge, List.of("home"), wantedUntil, 1, Set.of(traits));
    }

    /** So many objects, deleted on the hub just before noon. */
    private static List<PendingDeletion> deleted(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n -> loss("o" + n, "a", NOON - 1))
                .toList();
    }

    private static List<PendingDeletion> onEdges(int edges, PendingDeletion.Trait... traits) {
        return IntStream.range(0, edges)
                .mapToObj(n -> loss("o", "e" + n, NOON - 1, traits))
                .toList();
    }

    private static List<PendingDeletion> both(List<PendingDeletion> some, List<PendingDeletion> more) {
        return Stream.concat(some.stream(), more.stream()).toList();
    }

    private static DeletionBrake engaged() {
        return DeletionBrake.IDLE.review(deleted(0, 6), true, LIMITS, NOON);
    }

    @Test
    void itEngagesOnlyPastALimit() {
        assertThat(DeletionBrake.IDLE.review(deleted(0, 5), true, LIMITS, NOON)).isEqualTo(DeletionBrake.IDLE);
        assertThat(engaged().tripped()).isEqualTo(DeletionBrake.Limit.OBJECTS);
        DeletionBrakes brakes = new DeletionBrakes(Map.of(DeletionBrakes.ADMINS, engaged()));
        assertThat(brakes.explain("a").orElseThrow()).contains("drover.brake.objects", "drover release");
        assertThat(brakes.explain("b")).isEmpty();
        assertThat(DeletionBrake.IDLE
                        .review(deleted(0, 600), true, DeletionBrake.Limits.OFF, NOON)
                        .isEngaged())
                .isFalse();
    }

    @Test
    void edgesCountOnlyForObjectsThatAreStillOnTheHub() {
        assertThat(DeletionBrake.IDLE.review(onEdges(50), true, LIMITS, NOON).isEngaged())
                .isFalse();
        assertThat(DeletionBrake.IDLE
                        .review(onEdges(2, PendingDeletion.Trait.ON_HUB), true, LIMITS, NOON)
                        .isEngaged())
                .isFalse();
        assertThat(DeletionBrake.IDLE
                        .review(onEdges(3, PendingDeletion.Trait.ON_HUB), true, LIMITS, NOON)
                        .tripped())
                .isEqualTo(DeletionBrake.Limit.EDGES);
    }

    @Test
    void withNoLimitOnObjectsItKeepsOnlyItsCountOfEdges() {
        DeletionBrake counted = DeletionBrake.IDLE.after(onEdges(2, PendingDeletion.Trait.ON_HUB), NOON);
        DeletionBrake kept = counted.within(new DeletionBrake.Limits(Optional.empty(), Optional.of(2)));

        assertThat(counted.within(LIMITS).objects()).containsOnlyKeys("o");
        assertThat(kept.objects()).isEmpty();
        assertThat(kept.edges()).containsOnlyKeys("e0", "e1");
    }

    @Test
    void whatASuspensionKeepsIsNotWaiting() {
        assertThat(DeletionBrake.IDLE
                        .review(
                                onEdges(3, PendingDeletion.Trait.ON_HUB, PendingDeletion.Trait.PAUSED),
                                true,
                                LIMITS,
                                NOON)
                        .isEngaged())
                .isFalse();
    }

    @Test
    void deletionsCountForTenMinutesAndDoNotLapseOnceItIsEngaged() {
        DeletionBrake after = DeletionBrake.IDLE.after(deleted(0, 4), NOON);
        assertThat(after.review(deleted(4, 6), true, LIMITS, NOON + 11 * MINUTE).isEngaged())
                .isFalse();
        DeletionBrake held = after.review(deleted(4, 6), true, LIMITS, NOON + 9 * MINUTE);
        assertThat(held.review(deleted(4, 6), true, LIMITS, NOON + 999 * MINUTE).isEngaged())
                .isTrue();
    }

    @Test
    void itLetsGoOnceAllThatEngagedItIsWantedAgainAndNotWhileThatIsUnknown() {
        List<PendingDeletion> unrelated = List.of(loss("other", "a", NOON + MINUTE));
        assertThat(engaged().review(deleted(0, 1), true, LIMITS, NOON + MINUTE).isEngaged())
                .isTrue();
        assertThat(engaged().review(List.of(), false, LIMITS, NOON + MINUTE)).isEqualTo(engaged());
        assertThat(engaged().holds(unrelated.get(0), NOON + MINUTE)).isTrue();
        assertThat(engaged().review(unrelated, true, LIMITS, NOON + 2 * MINUTE)).isEqualTo(DeletionBrake.IDLE);
    }

    @Test
    void whatWasWaitingBeforeTheMistakeDoesNotKeepItEngaged() {
        for (long wantedUntil : List.of(0L, NOON - MINUTE)) {
            List<PendingDeletion> earlier = List.of(loss("other", "b", wantedUntil));
            DeletionBrake held = DeletionBrake.IDLE.review(both(earlier, deleted(0, 6)), true, LIMITS, NOON);

            assertThat(held.holds(earlier.get(0), NOON)).isTrue();
            assertThat(held.review(both(earlier, deleted(0, 1)), true, LIMITS, NOON + MINUTE)
                            .isEngaged())
                    .isTrue();
            assertThat(held.review(earlier, true, LIMITS, NOON + MINUTE)).isEqualTo(DeletionBrake.IDLE);
        }
    }

    @Test
    void deletionsThatFollowEachOtherCloselyAreOneMistake() {
        List<PendingDeletion> slow = IntStream.range(0, 6)
                .mapToObj(n -> loss("o" + n, "a", NOON - MINUTE + n * 1_500L))
                .toList();
        DeletionBrake held = DeletionBrake.IDLE.review(slow, true, LIMITS, NOON);
        assertThat(slow)
                .allMatch(left -> held.review(List.of(left), true, LIMITS, NOON).isEngaged());
    }

    @Test
    void aLaterDeletionDoesNotTakeTheBlameForAnEarlierMistake() {
        List<PendingDeletion> mistake = IntStream.range(0, 6)
                .mapToObj(n -> loss("o" + n, "a", NOON - MINUTE))
                .toList();
        DeletionBrake held = DeletionBrake.IDLE.review(both(mistake, deleted(6, 7)), true, LIMITS, NOON);
        assertThat(held.review(mistake.subList(0, 1), true, LIMITS, NOON).isEngaged())
                .isTrue();
    }

    @Test
    void turningOffTheLimitThatEngagedItLetsGo() {
        assertThat(engaged()
                        .review(deleted(0, 6), true, new DeletionBrake.Limits(Optional.empty(), Optional.of(2)), NOON)
                        .isEngaged())
                .isFalse();
    }

    @Test
    void aReleaseLetsGoOfWhatWasHeldWithItsNamespacesAndOfNothingElse() {
        long later = NOON + 2 * MINUTE;
        DeletionBrake released = engaged().release(deleted(0, 6), NOON + MINUTE, 2);
        DeletionBrake.Limits none = new DeletionBrake.Limits(Optional.of(0), Optional.of(0));
        Predicate<PendingDeletion> isHeld = deletion ->
                released.review(List.of(deletion), true, none, later).holds(deletion, later);
        assertThat(List.of(
                        loss("o1", "a", NOON - 1),
                        loss("o1", "a", 0),
                        loss("home", "a", later, PendingDeletion.Trait.CONTAINER, PendingDeletion.Trait.ON_HUB)))
                .noneMatch(isHeld);
        assertThat(List.of(
                        loss("other", "a", NOON - 1),
                        loss("o1", "b", NOON - 1),
                        loss("o1", "a", later),
                        new PendingDeletion("o1", "a", List.of(), 0, 2, Set.of())))
                .allMatch(isHeld);
    }

    @Test
    void aReleaseWithNothingHeldOnlyRestartsTheCount() {
        DeletionBrake restarted = DeletionBrake.IDLE.after(deleted(0, 4), NOON).release(deleted(4, 20), NOON, 2);
        assertThat(restarted).isEqualTo(DeletionBrake.IDLE);
    }

    @Test
    void aSecondReleaseDoesNotTakeBackTheFirst() {
        List<PendingDeletion> all = deleted(0, 12);
        DeletionBrake again = engaged().release(deleted(0, 6), NOON, 2).review(all, true, LIMITS, NOON);
        assertThat(again.isEngaged()).isTrue();
        assertThat(again.release(all, NOON, 3).review(all, true, LIMITS, NOON).isEngaged())
                .isFalse();
    }

    @Property(seed = "11")
    void howeverDeletionsAreSpreadNoTenMinutesHoldMoreThanTheLimit(@ForAll long seed) {
        Random random = new Random(seed);
        DeletionBrake brake = DeletionBrake.IDLE;
        List<Long> gone = new ArrayList<>();
        long now = NOON;
        for (int next = 0; next < 60 && !brake.isEngaged(); ) {
            now += random.nextInt(8) * MINUTE;
            List<PendingDeletion> batch = deleted(next, next + 1 + random.nextInt(3));
            next += batch.size();
            brake = brake.review(batch, true, LIMITS, now);
            if (!brake.isEngaged()) {
                brake = brake.after(batch, now);
                gone.addAll(Collections.nCopies(batch.size(), now));
            }
            long start = now - 10 * MINUTE;
            assertThat(gone.stream().filter(time -> time > start)).hasSizeLessThanOrEqualTo(5);
        }
        assertThat(gone).isNotEmpty();
    }
}
