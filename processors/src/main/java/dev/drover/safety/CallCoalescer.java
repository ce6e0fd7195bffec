package dev.drover.safety;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets all who ask for a costly step while it waits for its turn share it. Nobody joins a step that has begun. */
final class CallCoalescer<T> {
    private final Function<Supplier<List<T>>, CompletableFuture<Void>> step;
    private @Nullable Round waiting;

    /** The step begins when it first asks for its items. It gets the same ones if it asks again. */
    CallCoalescer(Function<Supplier<List<T>>, CompletableFuture<Void>> step) {
        this.step = step;
    }

    private final class Round {
        private final List<T> items = new ArrayList<>();
        private final CompletableFuture<Void> end = new CompletableFuture<>();
    }

    /** Ends as the step that takes these items does. */
    @SuppressWarnings("FutureReturnValueIgnored")
    CompletableFuture<Void> join(List<T> items) {
        Round round = new Round();
        synchronized (this) {
            if (waiting != null) {
                waiting.items.addAll(items);
                return waiting.end;
            }
            round.items.addAll(items);
            waiting = round;
        }
        step.apply(() -> close(round)).whenComplete((done, failure) -> {
            close(round);
            if (failure == null) {
                round.end.complete(null);
            } else {
                round.end.completeExceptionally(failure);
            }
        });
        return round.end;
    }

    private synchronized List<T> close(Round round) {
        if (round.equals(waiting)) {
            waiting = null;
        }
        return round.items;
    }
}
