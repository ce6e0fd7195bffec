package dev.drover.safety;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Merges the calls that wait for a costly asynchronous step into one run of that step. No call joins a run that has
 * begun. Any thread may call it.
 */
final class CallCoalescer<T> {
    private final Function<Supplier<List<T>>, CompletableFuture<Void>> step;

    @GuardedBy("this")
    private @Nullable Run waiting;

    /** A run begins when the step first asks for its items. The step gets the same items if it asks again. */
    CallCoalescer(Function<Supplier<List<T>>, CompletableFuture<Void>> step) {
        this.step = step;
    }

    private final class Run {
        private final List<T> items = new ArrayList<>();
        private final CompletableFuture<Void> end = new CompletableFuture<>();
    }

    /** Adds items to the next run, and completes when that run does. */
    @SuppressWarnings("FutureReturnValueIgnored")
    CompletableFuture<Void> join(List<T> items) {
        Run run = new Run();
        synchronized (this) {
            if (waiting != null) {
                waiting.items.addAll(items);
                return waiting.end;
            }
            run.items.addAll(items);
            waiting = run;
        }
        step.apply(() -> close(run)).whenComplete((done, failure) -> {
            close(run);
            if (failure == null) {
                run.end.complete(null);
            } else {
                run.end.completeExceptionally(failure);
            }
        });
        return run.end;
    }

    private synchronized List<T> close(Run run) {
        if (run.equals(waiting)) {
            waiting = null;
        }
        return run.items;
    }
}
