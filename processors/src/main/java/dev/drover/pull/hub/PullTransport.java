package dev.drover.pull.hub;

import dev.drover.core.Ticker;
import dev.drover.delivery.EdgeTransport;
import dev.drover.delivery.PodReader;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The transport of pull edges. It owns the hub's in-memory state for each edge's mailbox, and one lock for each edge.
 * The threads of the queues {@code copies}, {@code edges} and {@code mailboxes} all enter through {@link #withEdge}.
 */
public final class PullTransport implements EdgeTransport {
    /** The state of one edge. None of its parts is thread-safe, and this record is their lock. */
    record EdgeParts(
            DesiredMailbox desired,
            AgentReportImporter importer,
            MailboxWritePlanner planner,
            AgentHealthTracker health) {}

    private final Map<String, EdgeParts> edges = new ConcurrentHashMap<>();
    private final Function<String, EdgeParts> factory;

    public PullTransport(
            HubQueries hub,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            Ticker ticker,
            MailboxIndexBuilder indexBuilder) {
        this.factory = edge -> {
            DesiredMailbox desired = new DesiredMailbox(edge);
            return new EdgeParts(
                    desired,
                    new AgentReportImporter(hub, copies, edgeStates, jobRuns, restoreGuard, desired),
                    new MailboxWritePlanner(copies, ticker, indexBuilder, desired),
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
    public PodReader pods() {
        return copy -> CompletableFuture.completedFuture(withEdge(
                        copy.edge(),
                        parts -> Optional.ofNullable(parts.desired().statuses.get(copy.object())))
                .map(AgentCopyStatus::podDiagnosis));
    }
}
