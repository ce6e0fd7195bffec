package dev.drover.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.DroverException;
import dev.drover.model.Json;
import dev.drover.model.Ticker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Tells a quiet watch from a stalled one, as when a load balancer has dropped its connection without a word. After a
 * silence it asks the server, in another request, for the events since the watch's last. If there are any and the
 * watch stays where it is, it has stalled. This costs the server no listing.
 */
final class Audit {
    static final Duration SILENCE = Duration.ofSeconds(30);

    /** How long an event may take to show on a watch that works. */
    static final Duration LAG = Duration.ofSeconds(4);

    private enum State {
        QUIET,
        DOUBTED,
        ASKING,
        BEHIND,
        STALLED
    }

    private final Audits audits;
    private final Ticker ticker;
    private final String root;
    private final String plural;
    private final Function<String, CompletableFuture<Reply>> eventsSince;
    private String version = "";
    private State state = State.QUIET;
    private long since;
    private long movedAt;

    /** The collection is the path of the kind in all namespaces. */
    Audit(Audits audits, Ticker ticker, String collection, Function<String, CompletableFuture<Reply>> eventsSince) {
        this.audits = audits;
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
    void wrote(String path, long sent) {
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

    synchronized void doubt() {
        if (state == State.QUIET) {
            enter(State.DOUBTED);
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
            eventsSince.apply(reached).whenComplete((reply, failure) -> {
                audits.endTurn();
                answered(reached, failure == null && hasNews(reply));
            });
        } else if (after != before && after == State.STALLED) {
            audits.doubtAll();
        }
        return after == State.STALLED;
    }

    private void advance(String reached) {
        if (!reached.equals(version)) {
            version = reached;
            if (state != State.DOUBTED) { // What moved it may have come before the doubt.
                enter(State.QUIET);
            }
        }
        boolean isDue = ticker.hasPassed(state == State.QUIET ? SILENCE : LAG, since);
        if (isDue && state == State.BEHIND) {
            enter(State.STALLED);
        } else if (isDue && (state == State.QUIET || state == State.DOUBTED) && audits.takeTurn(state == State.QUIET)) {
            enter(State.ASKING);
        }
    }

    private synchronized void answered(String asked, boolean hasNews) {
        if (state == State.ASKING && asked.equals(version)) {
            enter(hasNews ? State.BEHIND : State.QUIET);
        }
    }

    private void enter(State next) {
        state = next;
        since = ticker.nanos();
    }

    /** A version that has expired counts too: nothing can be said of it, and a new listing settles that. */
    private static boolean hasNews(Reply reply) {
        return reply.code() == 410 || (reply.isOk() && reply.body().lines().anyMatch(Audit::isNews));
    }

    private static boolean isNews(String line) {
        try {
            JsonNode event = Json.parse(line);
            return switch (event.path("type").asText()) {
                case "ADDED", "MODIFIED", "DELETED" -> true;
                default -> event.at("/object/code").asInt() == 410;
            };
        } catch (DroverException notAnEvent) {
            return false;
        }
    }
}
