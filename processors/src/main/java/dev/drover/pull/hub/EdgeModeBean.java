package dev.drover.pull.hub;

import dev.drover.camel.contract.Headers;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.edge.EdgeConnections;
import dev.drover.hub.HubConnection;
import dev.drover.pull.cache.MailboxWatches;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import java.util.Optional;
import org.apache.camel.Header;

/** The bean {@code pull}: keeps the watches of the mailboxes, and keeps the two ways to an edge apart. */
public final class EdgeModeBean {
    private final HubQueries hubCache;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final HubConnection hub;
    private final EdgeConnections connections;
    private final PullTransport pullTransport;
    private final MailboxWatches watches;

    public EdgeModeBean(
            HubQueries hubCache,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            HubConnection hub,
            EdgeConnections connections,
            PullTransport pullTransport,
            MailboxWatches watches) {
        this.hubCache = hubCache;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.restoreGuard = restoreGuard;
        this.hub = hub;
        this.connections = connections;
        this.pullTransport = pullTransport;
        this.watches = watches;
    }

    /** A fleet with no pull edge needs neither the watches nor their CRDs. */
    public void follow() {
        if (hub.reachedSince().isPresent() && hubCache.edges().stream().anyMatch(EdgeClusterSpec::isPull)) {
            watches.follow();
        } else {
            watches.stop();
        }
    }

    /** Forgets what was learnt of an edge by a way that its EdgeCluster no longer gives. */
    public void dropOtherWays(@Header(Headers.EDGE) String name) {
        Optional<EdgeClusterSpec> edge = hubCache.edge(name);
        boolean hadLink = edge.map(EdgeClusterSpec::isPull).orElse(true) && connections.forget(name);
        boolean hadDesk = !edge.map(EdgeClusterSpec::isPull).orElse(false) && pullTransport.forget(name);
        if (hadLink || hadDesk || edge.isEmpty()) {
            edgeStates.forget(name);
            jobRuns.forget(name);
            restoreGuard.forget(name);
            copies.on(name, (key, copy) -> copy.seen() != null).toList().forEach(copies::lost);
        }
        if (hadLink && edge.isPresent()) {
            pullTransport.takeFromPush(name);
        }
    }

    public boolean isPull(@Header(Headers.EDGE) String name) {
        return hubCache.isPull(name);
    }

    public boolean isUnwatched() {
        return watches.openSince().isEmpty() && watches.failure().isEmpty();
    }
}
