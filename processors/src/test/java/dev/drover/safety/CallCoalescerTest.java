package dev.drover.safety;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class CallCoalescerTest {
    private record Step(Supplier<List<String>> items, CompletableFuture<Void> end) {}

    private final List<Step> steps = new ArrayList<>();
    private final CallCoalescer<String> coalescer = new CallCoalescer<>(items -> {
        Step step = new Step(items, new CompletableFuture<>());
        steps.add(step);
        return step.end();
    });

    @Test
    void thoseWhoAskBeforeAStepBeginsShareIt() {
        var first = coalescer.join(List.of("a"));
        var second = coalescer.join(List.of("b", "c"));

        assertThat(steps).hasSize(1);
        assertThat(steps.get(0).items().get()).containsExactly("a", "b", "c");
        assertThat(second).isNotDone();
        steps.get(0).end().complete(null);
        assertThat(first).isCompleted();
        assertThat(second).isCompleted();
    }

    @Test
    void oneWhoAsksLaterWaitsForTheNextStepEvenIfTheFirstIsTriedAgain() {
        coalescer.join(List.of("a"));
        steps.get(0).items().get();
        var late = coalescer.join(List.of("b"));

        assertThat(steps.get(0).items().get()).containsExactly("a");
        steps.get(0).end().complete(null);
        assertThat(late).isNotDone();
        coalescer.join(List.of("c"));
        assertThat(steps).hasSize(2);
        assertThat(steps.get(1).items().get()).containsExactly("b", "c");
    }

    @Test
    void aStepThatFailsBeforeItBeginsFailsForAllAndTakesNoMore() {
        var first = coalescer.join(List.of("a"));
        var second = coalescer.join(List.of("b"));
        steps.get(0).end().completeExceptionally(new IllegalStateException("no hub"));

        assertThat(first).isCompletedExceptionally();
        assertThat(second).isCompletedExceptionally();
        assertThat(coalescer.join(List.of("c"))).isNotDone();
        assertThat(steps.get(1).items().get()).containsExactly("c");
    }
}
