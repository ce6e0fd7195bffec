package dev.drover.pull.hub;

import dev.drover.core.Ticker;
import dev.drover.delivery.EdgeReaders;
import dev.drover.delivery.EdgeTransport;
import dev.drover.delivery.PodReader;
import dev.drover.kube.http.ApiReader;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The transport of mailbox edges. It owns the in-memory state of each edge's mailbox, and one lock for each edge.
 * The threads of the queues {@code copies}, {@code edges} and {@code mailboxes} all enter through {@link #withEdge}.
 */
public final class PullTransport implements EdgeTransport, DesiredMailboxes {
    public static final String HAS_MAILBOX =
            "it is out of reach, since its agent uses a mailbox; join it again with --pull --gateway";

    /** The state of one edge. None of its parts is thread-safe, and this record is their lock. */
    record EdgeParts(
            DesiredMailbox desired,
            MailboxReportReader importer,
            MailboxWritePlanner planner,
            AgentHealthTracker health) {}

    private final Map<String, EdgeParts> edges = new ConcurrentHashMap<>();
    private final Function<String, EdgeParts> factory;

    public PullTransport(AgentReportImporter.Caches caches, Ticker ticker, MailboxIndexBuilder indexBuilder) {
        this.factory = edge -> {
            DesiredMailbox desired = new DesiredMailbox(edge);
            return new EdgeParts(
                    desired,
                    new MailboxReportReader(caches, desired),
                    new MailboxWritePlanner(caches.copies(), ticker, indexBuilder, desired),
                    new AgentHealthTracker(ticker, indexBuilder.unreachableAfter()));
        };
    }

    /** Runs a function under an edge's lock. */
    <T> T withEdge(String edge, Function<EdgeParts, T> function) {
        EdgeParts parts = edges.computeIfAbsent(edge, factory);
        synchronized (parts) {
            return function.apply(parts);
        }
    }

    @Override
    public boolean forget(String edge) {
        return edges.remove(edge) != null;
    }

    @Override
    public void takeOver(String edge) {
        withEdge(edge, parts -> parts.desired().isLeftOver = true);
    }

    @Override
    public ApiReader reader(String edge) {
        throw EdgeReaders.refusal(EdgeReaders.OUT_OF_REACH, HAS_MAILBOX);
    }

    @Override
    public PodReader pods() {
        return reportedPods();
    }

    @Override
    public <T> T withMailbox(String edge, Function<DesiredMailbox, T> function) {
        return withEdge(edge, parts -> function.apply(parts.desired()));
    }
}
