package dev.drover.camel.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
    private final AtomicLong now = new AtomicLong(-5);

    /** A key's lane is its first letter. */
    private final WorkQueue queue =
            new WorkQueue(now::get, key -> key.toString().charAt(0));

    private List<Object> startAll() {
        return Stream.generate(queue::poll)
                .takeWhile(Optional::isPresent)
                .map(Optional::get)
                .toList();
    }

    private void pass(long millis) {
        now.addAndGet(Duration.ofMillis(millis).toNanos());
    }

    @Test
    void aKeyHasWaitedSinceItWasFirstAdded() {
        long first = now.get();
        queue.add("a1", false);
        pass(10);
        queue.add("a1", true);
        startAll();
        pass(10);
        long second = now.get();
        queue.add("a1", false);
        assertThat(queue.dueAt("a1")).isEqualTo(first);

        queue.done("a1");
        pass(10);
        startAll();
        assertThat(queue.dueAt("a1")).isEqualTo(second);
    }

    @Test
    void aGroupWhoseKeysHangKeepsItsLimitAndLetsAnotherRun() {
        WorkQueue grouped =
                new WorkQueue(now::get, key -> "", key -> key.toString().charAt(0), key -> "");
        grouped.setLimits(lane -> 2);
        List.of("s1", "s2", "s3").forEach(key -> grouped.add(key, true));
        assertThat(List.of(grouped.poll(), grouped.poll())).containsExactly(Optional.of("s1"), Optional.of("s2"));
        grouped.add("c1", false);
        pass(1999);
        assertThat(grouped.poll()).isEmpty();

        pass(1);
        assertThat(grouped.poll()).contains("c1");
        assertThat(grouped.poll()).isEmpty();
        grouped.done("s1");
        assertThat(grouped.poll()).contains("s3");
    }

    @Test
    void newestFirstPutsRetriesLastAndPacesUrgentKeysToo() {
        queue.setLimits(lane -> 9);
        queue.setBulkLimit(2);
        queue.serveNewestFirst();
        List.of("a1", "a2", "a3").forEach(key -> queue.add(key, true));
        queue.addAfter("a-retry", Duration.ofMillis(1));
        queue.add("a-bulk", false);
        assertThat(startAll()).containsExactly("a3", "a2");

        queue.add("a4", true);
        pass(500);
        assertThat(startAll()).containsExactly("a4", "a1");
        pass(500);
        assertThat(startAll()).containsExactly("a-bulk", "a-retry");
    }

    /** A key's tenant is its first letter, and its group is its last. One key runs at a time. */
    private WorkQueue queueOfTenants() {
        return new WorkQueue(
                now::get,
                key -> "",
                key -> key.toString().charAt(key.toString().length() - 1),
                key -> key.toString().charAt(0));
    }

    private static List<Object> run(WorkQueue subject, int keys) {
        return Stream.generate(() -> subject.poll().orElseThrow())
                .peek(subject::done)
                .limit(keys)
                .toList();
    }

    @Test
    void aTeamsStreamOfEditsStarvesNeitherAnEditNorBulkWorkOfAnotherTeam() {
        WorkQueue shared = queueOfTenants();
        IntStream.range(0, 1000).forEach(index -> shared.add("a" + index + "x", true));
        shared.add("b-edit-x", true);
        shared.add("c-bulk-x", false);

        List<Object> started = new ArrayList<>();
        for (int index = 1000; index < 1070; index++) {
            started.addAll(run(shared, 1));
            shared.add("a" + index + "x", true);
        }

        assertThat(started.indexOf("b-edit-x")).isEqualTo(2);
        assertThat(started).contains("c-bulk-x");
    }

    @Test
    void aTeamsEditOvertakesItsOwnBulkWorkOnceItsBurstOfEditsIsDone() {
        WorkQueue shared = queueOfTenants();
        IntStream.range(0, 100).forEach(index -> shared.add("a" + index + "x", true));
        run(shared, 100);
        IntStream.range(0, 100).forEach(index -> shared.add("a" + index + "x", false));

        shared.add("a-edit-x", true);

        assertThat(run(shared, 1)).containsExactly("a-edit-x");
    }

    @Test
    void aTenantWaitsForAtMostTwoTurnsOfAnotherTenantsBacklog() {
        WorkQueue shared = queueOfTenants();
        IntStream.range(0, 1000).forEach(index -> shared.add("a" + index + (index % 2 == 0 ? "x" : "y"), false));
        run(shared, 100);

        shared.add("b0x", false);
        shared.add("b1x", false);

        // Twelve keys are left of the turn that is under way, and the next has sixteen.
        assertThat(run(shared, 31)).endsWith("a127y", "b0x", "b1x", "a128x");
    }

    @Test
    void keysThatHaveBecomeUrgentDoNotCountAgainstTheirTenantsLaterBulkKeys() {
        WorkQueue shared = queueOfTenants();
        IntStream.range(0, 100).forEach(index -> shared.add("a" + index + "x", false));
        IntStream.range(0, 20).forEach(index -> shared.add("b" + index + "x", false));
        IntStream.range(0, 20).forEach(index -> shared.add("b" + index + "x", true));
        run(shared, 20);

        shared.add("b-later-x", false);

        assertThat(run(shared, 33)).endsWith("a31x", "b-later-x");
    }

    @Test
    void holdsAKeyOnce() {
        queue.setLimits(lane -> 9);
        List.of("a1", "a2", "a1", "a1").forEach(key -> queue.add(key, false));
        assertThat(queue.depth()).isEqualTo(2);
        assertThat(startAll()).containsExactly("a1", "a2");
    }

    @Test
    void aKeyAddedWhileItRunsRunsAgainAfterwards() {
        queue.setLimits(lane -> 9);
        queue.add("a1", false);
        startAll();
        queue.add("a1", true);
        assertThat(startAll()).isEmpty();
        queue.done("a1");
        assertThat(startAll()).containsExactly("a1");
    }

    @Test
    void aFullLaneDelaysNoOther() {
        queue.setLimits(lane -> 2);
        List.of("a1", "a2", "a3", "a4", "b1").forEach(key -> queue.add(key, false));
        assertThat(startAll()).containsExactly("a1", "a2", "b1");
        queue.done("a2");
        assertThat(startAll()).containsExactly("a3");
    }

    @Test
    void aLaneStartsEightKeysInItsTurn() {
        queue.setLimits(lane -> 99);
        IntStream.range(0, 20).forEach(number -> queue.add("a" + number, false));
        queue.add("b1", false);
        assertThat(startAll()).hasSize(21).element(8).isEqualTo("b1");
    }

    @Test
    void eachLaneHasItsOwnLimit() {
        queue.setLimits(lane -> lane.equals('a') ? 1 : 2);
        List.of("a1", "a2", "b1", "b2", "b3").forEach(key -> queue.add(key, false));
        assertThat(startAll()).containsExactly("a1", "b1", "b2");
    }

    @Test
    void aCrowdHoldsBackOnlyBulkWorkAndSlowKeysLeaveIt() {
        queue.setLimits(lane -> 9);
        queue.setBulkLimit(2);
        List.of("a1", "a2", "b1", "b2", "b3", "b4").forEach(key -> queue.add(key, false));
        assertThat(startAll()).containsExactly("a1", "a2");
        queue.add("c1", true);
        assertThat(startAll()).containsExactly("c1");
        queue.done("a1");
        assertThat(startAll()).containsExactly("b1");
        pass(499);
        assertThat(startAll()).isEmpty();
        pass(1);
        assertThat(startAll()).containsExactly("b2", "b3");
    }

    @Test
    void slowKeysStayInTheCrowdOfOneServer() {
        queue.setBulkLimit(1);
        queue.shareOneServer();
        List.of("a1", "b1").forEach(key -> queue.add(key, false));
        assertThat(startAll()).containsExactly("a1");
        pass(60_000);
        assertThat(startAll()).isEmpty();
        queue.done("a1");
        assertThat(startAll()).containsExactly("b1");
    }

    @Test
    void restsAddUpAndHoldBackOneLaneAlsoOnceItIsEmpty() {
        queue.setLimits(lane -> 9);
        List.of("a1", "a2").forEach(key -> queue.add(key, false));
        for (Object key : startAll()) {
            queue.pause(key, Duration.ofMillis(100));
            queue.done(key);
        }
        queue.add("a3", true);
        queue.add("b1", false);
        pass(199);
        assertThat(startAll()).containsExactly("b1");
        pass(1);
        assertThat(startAll()).containsExactly("a3");
    }

    @Test
    void anUrgentKeyOvertakesAlsoIfItWasQueuedAlready() {
        queue.setLimits(lane -> 9);
        List.of("a1", "a2", "b1", "b2").forEach(key -> queue.add(key, false));
        queue.add("b2", true);
        assertThat(startAll()).containsExactly("b2", "a1", "a2", "b1");
    }

    @Test
    void theEarliestDelayCounts() {
        queue.addAfter("a1", Duration.ofSeconds(5));
        queue.addAfter("a1", Duration.ofSeconds(1));
        queue.addAfter("a1", Duration.ofSeconds(3));
        pass(999);
        assertThat(startAll()).isEmpty();
        pass(1);
        assertThat(startAll()).containsExactly("a1");
        queue.done("a1");
        pass(10_000);
        assertThat(startAll()).isEmpty();
    }

    @Test
    void retriesBackOffToThirtySecondsAndStartAgainAfterASuccess() {
        queue.add("a1", false);
        startAll();
        List<Long> delays = Stream.generate(this::failAndWait).limit(10).toList();
        assertThat(delays).containsExactly(200L, 400L, 800L, 1600L, 3200L, 6400L, 12_800L, 25_600L, 30_000L, 30_000L);
        queue.done("a1");
        queue.add("a1", false);
        startAll();
        assertThat(failAndWait()).isEqualTo(200L);
    }

    @Test
    void aStepThatFollowsAtOnceDoesNotResetTheBackoff() {
        queue.add("a1", false);
        startAll();
        failAndWait();
        queue.add("a1", true);
        queue.done("a1");
        startAll();
        assertThat(failAndWait()).isEqualTo(400L);
    }

    private long failAndWait() {
        queue.retry("a1");
        queue.done("a1");
        long waited = 0;
        while (startAll().isEmpty()) {
            pass(100);
            waited += 100;
        }
        return waited;
    }

    @Property(seed = "1")
    void noKeyOverlapsOrIsLost(@ForAll @Size(max = 200) List<@IntRange(max = 55) Integer> moves) {
        WorkQueue subject = new WorkQueue(now::get, key -> (Integer) key % 2);
        subject.setLimits(lane -> 2);
        subject.setBulkLimit(3);
        Set<Object> owed = new HashSet<>();
        List<Object> running = new ArrayList<>();
        Runnable start = () -> subject.poll().ifPresent(key -> {
            assertThat(running).doesNotContain(key);
            assertThat(running.stream().filter(other -> (Integer) other % 2 == (Integer) key % 2))
                    .hasSizeLessThan(2);
            running.add(key);
            owed.remove(key);
        });
        for (int move : moves) {
            int key = move / 7;
            switch (move % 7) {
                case 0, 1 -> subject.add(key, move % 7 == 1);
                case 2 -> subject.addAfter(key, Duration.ofMillis(move));
                case 3 -> Optional.of(key).filter(running::remove).ifPresent(subject::done);
                case 4 -> running.forEach(each -> subject.pause(each, Duration.ofMillis(key)));
                default -> start.run();
            }
            if (move % 7 < 3) {
                owed.add(key);
            }
            pass(5);
        }
        pass(10_000);
        do {
            running.forEach(subject::done);
            running.clear();
            start.run();
        } while (!running.isEmpty());
        assertThat(owed).isEmpty();
        assertThat(subject.depth()).isZero();
    }
}
