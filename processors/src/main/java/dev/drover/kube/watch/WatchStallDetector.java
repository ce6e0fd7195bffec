package dev.drover.kube.watch;

import com.fasterxml.jackson.core.JsonPointer;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Ticker;
import dev.drover.kube.http.ApiResponse;
import dev.drover.kube.http.ServerJson;
import dev.drover.kube.http.WatchStallMonitor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Tells a quiet watch from a stalled one, as when a load balancer has dropped its connection without a word. After a
 * silence it asks the server, in another request, for the events since the watch's last. If there are any and the
 * watch stays where it is, it has stalled. This costs the server no listing. That request is a watch too, so whatever
 * stalls every watch stalls it as well: a watch that cannot be checked counts as stalled.
 */
final class WatchStallDetector implements WatchStallMonitor.Detector {
    static final Duration SILENCE = Duration.ofSeconds(30);

    /** How long an event may take to show on a watch that works. */
    static final Duration LAG = Duration.ofSeconds(4);

    private static final JsonPointer TYPE = JsonPointer.compile("/type");

    private enum State {
        QUIET,
        DOUBTED,
        ASKING,
        BEHIND,
        UNCHECKED,
        STALLED
    }

    private final WatchStallMonitor stallMonitor;
    private final Ticker ticker;
    private final String root;
    private final String plural;
    private final Function<String, CompletableFuture<ApiResponse>> eventsSince;

    @GuardedBy("this")
    private String version = "";

    @GuardedBy("this")
    private State state = State.QUIET;

    @GuardedBy("this")
    private long since;

    @GuardedBy("this")
    private long movedAt;

    /** The collection is the path that the watch follows. */
    WatchStallDetector(
            WatchStallMonitor stallMonitor,
            Ticker ticker,
            String collection,
            Function<String, CompletableFuture<ApiResponse>> eventsSince) {
        this.stallMonitor = stallMonitor;
        this.ticker = ticker;
        this.root = collection.substring(0, collection.lastIndexOf('/') + 1);
        this.plural = collection.substring(collection.lastIndexOf('/'));
        this.eventsSince = eventsSince;
        this.since = ticker.nanos();
        this.movedAt = since;
    }

    /** The watch has shown an event. */
    synchronized void moved() {
        movedAt = ticker.nanos();
        enter(State.QUIET);
    }

    /** A write that changed nothing costs one needless question. */
    @Override
    public void onWrite(String path, long sent) {
        if (path.startsWith(root) && path.startsWith(plural, kindAt(path))) {
            synchronized (this) {
                if (sent - movedAt > 0) {
                    doubt();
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
    private void doubt() {
        if (state == State.QUIET) {
            enter(State.DOUBTED);
        }
    }

    @Override
    public synchronized void suspectNow() {
        doubt();
        if (state == State.DOUBTED) {
            since -= LAG.toNanos();
        }
    }

    /** Takes the version that the watch has come to. It asks the server when that is due, and does not wait. */
    @SuppressWarnings("FutureReturnValueIgnored")
    boolean isStalled(String reached) {
        State before;
        State after;
        synchronized (this) {
            before = state;
            advance(reached);
            after = state;
        }
        if (after != before && after == State.ASKING) {
            eventsSince.apply(reached).whenComplete((response, failure) -> {
                stallMonitor.endProbe();
                State finding = failure == null ? finding(response) : State.UNCHECKED;
                if (answered(reached, finding) && finding == State.UNCHECKED) {
                    stallMonitor.suspectAll();
                }
            });
        } else if (after != before && after == State.STALLED) {
            stallMonitor.suspectAll();
        }
        return after == State.STALLED;
    }

    @GuardedBy("this")
    private void advance(String reached) {
        if (!reached.equals(version)) {
            version = reached;
            if (state != State.DOUBTED) { // What moved it may have come before the doubt.
                enter(State.QUIET);
            }
        }
        boolean isDue = ticker.hasPassed(state == State.QUIET ? SILENCE : LAG, since);
        if (state == State.UNCHECKED || (isDue && state == State.BEHIND)) {
            enter(State.STALLED);
        } else if (isDue
                && (state == State.QUIET || state == State.DOUBTED)
                && stallMonitor.tryStartProbe(state == State.QUIET)) {
            enter(State.ASKING);
        }
    }

    /** Says whether the answer still counts: the watch may have moved meanwhile. */
    private synchronized boolean answered(String asked, State finding) {
        boolean isAwaited = state == State.ASKING && asked.equals(version);
        if (isAwaited) {
            enter(finding);
        }
        return isAwaited;
    }

    @GuardedBy("this")
    private void enter(State next) {
        state = next;
        since = ticker.nanos();
    }

    /**
     * Anything but a bookmark is news, an error included: a new listing settles what the error leaves open. A server
     * that asks for fewer requests is spared that listing, and asked again later.
     */
    private static State finding(ApiResponse response) {
        if (response.isOk()) {
            boolean hasNews = response.body()
                    .lines()
                    .anyMatch(line ->
                            !line.isBlank() && !ServerJson.textAt(line, TYPE).equals("BOOKMARK"));
            return hasNews ? State.BEHIND : State.QUIET;
        }
        return switch (response.code()) {
            case 410 -> State.BEHIND;
            case 429 -> State.QUIET;
            default -> State.UNCHECKED;
        };
    }
}
