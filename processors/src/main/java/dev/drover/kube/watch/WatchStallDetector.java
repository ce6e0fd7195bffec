package dev.drover.kube.watch;

import com.fasterxml.jackson.core.JsonPointer;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Ticker;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ServerJson;
import dev.drover.kube.http.WatchStallMonitor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Tells a quiet watch from a stalled watch, as when a load balancer has silently dropped its connection. After a
 * silence it probes the server, in another request, for the events since the watch's resourceVersion. If there are any
 * and the watch does not advance, the watch has stalled. A probe costs the server no list. The probe is a watch too, so
 * whatever stalls every watch stalls the probe: a watch that cannot be probed counts as stalled. Event loops, writers
 * and the watch's owner all call this class.
 */
final class WatchStallDetector implements WatchStallMonitor.Detector {
    static final Duration PROBE_INTERVAL = Duration.ofSeconds(30);

    /** How long an event may take to arrive on a healthy watch. */
    static final Duration MAX_LAG = Duration.ofSeconds(4);

    private static final JsonPointer TYPE = JsonPointer.compile("/type");

    private enum State {
        QUIET,
        SUSPECT,
        PROBING,
        BEHIND,
        PROBE_FAILED,
        STALLED
    }

    private final WatchStallMonitor stallMonitor;
    private final Ticker ticker;
    private final String root;
    private final String plural;
    private final Duration probeInterval;
    private final Function<String, CompletableFuture<ApiResponse>> probe;

    @GuardedBy("this")
    private String version = "";

    @GuardedBy("this")
    private State state = State.QUIET;

    @GuardedBy("this")
    private long stateSince;

    @GuardedBy("this")
    private long lastEventAt;

    /** The collection is the path that the watch follows. A silence of the given length causes a probe. */
    WatchStallDetector(
            WatchStallMonitor stallMonitor,
            Ticker ticker,
            String collection,
            Duration probeInterval,
            Function<String, CompletableFuture<ApiResponse>> probe) {
        this.stallMonitor = stallMonitor;
        this.ticker = ticker;
        this.root = collection.substring(0, collection.lastIndexOf('/') + 1);
        this.plural = collection.substring(collection.lastIndexOf('/'));
        this.probeInterval = probeInterval;
        this.probe = probe;
        this.stateSince = ticker.nanos();
        this.lastEventAt = stateSince;
    }

    synchronized void onEvent() {
        lastEventAt = ticker.nanos();
        enter(State.QUIET);
    }

    /** Expects an event after a write to this kind. A write that changed nothing costs one needless probe. */
    @Override
    public void onWrite(String path, long sent) {
        if (path.startsWith(root) && path.startsWith(plural, kindAt(path))) {
            synchronized (this) {
                if (sent - lastEventAt > 0) {
                    suspect();
                }
            }
        }
    }

    private int kindAt(String path) {
        String scope = "namespaces/";
        int afterNamespace =
                path.startsWith(scope, root.length()) ? path.indexOf('/', root.length() + scope.length()) : -1;
        return afterNamespace < 0 ? root.length() - 1 : afterNamespace;
    }

    @GuardedBy("this")
    private void suspect() {
        if (state == State.QUIET) {
            enter(State.SUSPECT);
        }
    }

    @Override
    public synchronized void suspectNow() {
        suspect();
        if (state == State.SUSPECT) {
            stateSince -= MAX_LAG.toNanos();
        }
    }

    /** Checks the watch, given its current resourceVersion. Starts a probe if one is due, without waiting for it. */
    @SuppressWarnings("FutureReturnValueIgnored")
    boolean isStalled(String resourceVersion) {
        State before;
        State after;
        synchronized (this) {
            before = state;
            advance(resourceVersion);
            after = state;
        }
        if (after != before && after == State.PROBING) {
            probe.apply(resourceVersion).whenComplete((response, failure) -> {
                stallMonitor.endProbe();
                State result = failure == null ? result(response) : State.PROBE_FAILED;
                if (recordResult(resourceVersion, result) && result == State.PROBE_FAILED) {
                    stallMonitor.suspectAll();
                }
            });
        } else if (after != before && after == State.STALLED) {
            stallMonitor.suspectAll();
        }
        return after == State.STALLED;
    }

    @GuardedBy("this")
    private void advance(String resourceVersion) {
        if (!resourceVersion.equals(version)) {
            version = resourceVersion;
            if (state != State.SUSPECT) { // A suspect watch stays so: its progress may predate the suspicion.
                enter(State.QUIET);
            }
        }
        boolean isDue = ticker.hasPassed(state == State.QUIET ? probeInterval : MAX_LAG, stateSince);
        boolean mayProbe = state == State.QUIET || state == State.SUSPECT;
        if (state == State.PROBE_FAILED || (isDue && state == State.BEHIND)) {
            enter(State.STALLED);
        } else if (isDue && mayProbe && stallMonitor.tryStartProbe(state == State.QUIET)) {
            enter(State.PROBING);
        }
    }

    /** Records a probe's result, and returns whether it still counts: the watch may have advanced meanwhile. */
    private synchronized boolean recordResult(String probedVersion, State result) {
        boolean isAwaited = state == State.PROBING && probedVersion.equals(version);
        if (isAwaited) {
            enter(result);
        }
        return isAwaited;
    }

    @GuardedBy("this")
    private void enter(State next) {
        state = next;
        stateSince = ticker.nanos();
    }

    /**
     * Anything but a bookmark means that the watch is behind, even an error: a new list settles what the error leaves
     * open. A server that answers 429 is not burdened with that list, and is probed again later.
     */
    private static State result(ApiResponse response) {
        if (response.isOk()) {
            Stream<String> events = response.body().lines().filter(line -> !line.isBlank());
            Stream<String> types = events.map(event -> ServerJson.textAt(event, TYPE));
            return types.allMatch("BOOKMARK"::equals) ? State.QUIET : State.BEHIND;
        }
        return switch (response.code()) {
            case 410 -> State.BEHIND;
            case 429 -> State.QUIET;
            default -> State.PROBE_FAILED;
        };
    }
}
