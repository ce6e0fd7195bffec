package dev.drover.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.Ticker;
import dev.drover.core.TransportType;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.PodReader;
import dev.drover.delivery.rules.Action;
import dev.drover.edge.CachedHubFacts;
import dev.drover.hub.HubConnection;
import dev.drover.placement.PlacementIndex;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxWatches;
import dev.drover.pull.hub.PullTransport;
import dev.drover.safety.BrakeGate;
import dev.drover.state.BrakeState;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import dev.drover.state.WriteFreeze;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One look at the mailboxes, which stand for the pull edges in a command. */
public final class MailboxSnapshotReader implements AgentSnapshotReader {
    private static final Duration LISTING = Duration.ofMinutes(2);

    private final HubQueries hubCache;
    private final MailboxCache mailboxes;
    private final MailboxWatches watches;
    private final PullTransport pullTransport;

    public MailboxSnapshotReader(
            HubQueries hubCache,
            PlacementIndex placements,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            WriteFreeze writeFreeze,
            BrakeState brakeState,
            BrakeGate brakeGate,
            Ticker ticker,
            HubConnection hub,
            Duration unreachableAfter) {
        this.hubCache = hubCache;
        this.mailboxes = new MailboxCache(ticker, edge -> false);
        this.watches = MailboxWatches.ofAll(hub.server(), hubCache, ticker, mailboxes);
        this.pullTransport = new PullTransport(
                hubCache,
                copies,
                edgeStates,
                jobRuns,
                restoreGuard,
                writeFreeze,
                brakeState,
                brakeGate,
                ticker,
                new CachedHubFacts(hub, placements),
                mailboxes,
                watches,
                unreachableAfter);
    }

    @Override
    public Action plan(CopyKey copy, DesiredState desired, DesiredState recorded) {
        return pullTransport.foresee(copy, desired, recorded);
    }

    @Override
    public PodReader pods() {
        return pullTransport.pods();
    }

    @Override
    public Optional<ObjectNode> lastSent(CopyKey copy) {
        return pullTransport.posted(copy);
    }

    /** Takes every pull edge's reports into the store. A fleet with none costs no request. */
    @Override
    public void read() {
        List<String> edges = hubCache.edgeNames(TransportType.PULL);
        if (edges.isEmpty()) {
            return;
        }
        CompletableFuture<Void> listed = new CompletableFuture<>();
        mailboxes.changes().subscribe(event -> {
            if (watches.syncedSince().isPresent() || watches.failure().isPresent()) {
                listed.complete(null);
            }
        });
        try (watches) {
            watches.start();
            listed.orTimeout(LISTING.toSeconds(), TimeUnit.SECONDS).join();
        }
        Instant now = Instant.now();
        edges.forEach(edge -> pullTransport.glance(edge, now));
    }
}
