package dev.drover.collect;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.collect.rules.CollectProblems;
import dev.drover.collect.rules.WatchScope;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.watch.ListWatch;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one scope of an edge watched, and lists it again with a backoff when the watch breaks. The edge's
 * {@link EdgeCollection} calls it. The event loops only write into an {@link OriginalListing}, and take no lock here.
 */
final class OriginalWatch {
    /** How often a watch is checked for having ended, which costs no request. */
    static final Duration CHECK_INTERVAL = Duration.ofSeconds(10);

    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LAST_PAUSE = Duration.ofSeconds(30);

    /** An agent that dials again is out of reach for a moment, which is not worth a status write. */
    private static final int FAILURES_TO_REPORT = 3;

    private final CollectContext context;
    private final String edge;
    private final WatchScope scope;
    private final Runnable onChange;

    @GuardedBy("this")
    private @Nullable ListWatch watch;

    /** The listing that the present watch fills. */
    @GuardedBy("this")
    private @Nullable OriginalListing current;

    /** The last listing that was complete. */
    @GuardedBy("this")
    private @Nullable OriginalListing listed;

    @GuardedBy("this")
    private Optional<Problem> problem = Optional.empty();

    @GuardedBy("this")
    private int failures;

    @GuardedBy("this")
    private Duration pause = Duration.ZERO;

    @GuardedBy("this")
    private long startedAt;

    OriginalWatch(CollectContext context, String edge, WatchScope scope, Runnable onChange) {
        this.context = context;
        this.edge = edge;
        this.scope = scope;
        this.onChange = onChange;
        this.startedAt = context.ticker().nanos();
    }

    /** Takes note of what the watch has done, starts another if that is due, and says when to call this again. */
    synchronized Duration maintain() {
        if (watch != null && current != null) {
            boolean isBroken = watch.isBroken();
            if (current.isSynced()) {
                listed = current;
                failures = 0;
                problem = Optional.empty();
            }
            if (!isBroken && !current.hasRoomForOverflow()) {
                return CHECK_INTERVAL;
            }
            current.failure().ifPresent(this::recordFailure);
            close();
        }
        if (context.ticker().hasPassed(pause, startedAt)) {
            start();
        }
        Duration untilRetry = pause.minus(context.ticker().since(startedAt));
        return watch != null || untilRetry.compareTo(CHECK_INTERVAL) > 0 ? CHECK_INTERVAL : untilRetry;
    }

    @GuardedBy("this")
    private void start() {
        boolean hasLasted = listed != null && failures == 0 && context.ticker().hasPassed(LAST_PAUSE, startedAt);
        Duration doubled = pause.multipliedBy(2);
        pause = hasLasted || pause.isZero() ? FIRST_PAUSE : doubled.compareTo(LAST_PAUSE) < 0 ? doubled : LAST_PAUSE;
        startedAt = context.ticker().nanos();
        OriginalListing listing = new OriginalListing(edge, scope, context::hasMirror, onChange);
        try {
            watch = ListWatch.ofMetadata(
                    context.readers().of(edge),
                    context.resourceOf(scope.kind()),
                    scope.namespace(),
                    new ListWatch.Selectors(scope.labelSelector(), scope.fieldSelector()),
                    listing);
            current = listing;
        } catch (DroverException unreadable) {
            recordFailure(unreadable);
        }
    }

    @GuardedBy("this")
    private void recordFailure(Throwable cause) {
        if (++failures >= FAILURES_TO_REPORT || ClientExceptions.isForbidden(cause)) {
            problem = Optional.of(
                    CollectProblems.unreadable(ClientExceptions.code(cause), ClientExceptions.describe(cause)));
        }
    }

    /** Ends the watch of an edge that is down. The next call of {@link #maintain} lists at once. */
    synchronized void suspend() {
        close();
        pause = Duration.ZERO;
        problem = Optional.of(CollectProblems.EDGE_LOST);
    }

    synchronized void close() {
        Optional.ofNullable(watch).ifPresent(ListWatch::close);
        watch = null;
        current = null;
    }

    /** What the watch shows of an object. Empty unless the list is complete and the watch has not been seen to end. */
    synchronized Optional<OriginalListing.Sighting> sightingOf(ObjectKey original) {
        return Optional.ofNullable(current).filter(OriginalListing::isSynced).map(each -> each.sightingOf(original));
    }

    /** The originals that were last seen, even if the watch has ended since. */
    synchronized Stream<ObjectKey> originals() {
        return Stream.ofNullable(listed).flatMap(OriginalListing::originals);
    }

    synchronized Optional<Problem> problem() {
        return problem;
    }

    /** Whether the scope has been listed, or has a problem that says why not. */
    synchronized boolean hasReported() {
        return listed != null || problem.isPresent();
    }
}
