package dev.drover.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.TransportType;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.PodReader;
import dev.drover.delivery.rules.Action;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxWatches;
import dev.drover.pull.hub.AgentReportBean;
import dev.drover.pull.hub.PullDeliveryRecorder;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One look at the mailboxes, which stand for the pull edges in a command. */
public record MailboxSnapshotReader(
        HubQueries hubCache,
        MailboxCache mailboxes,
        MailboxWatches watches,
        PullDeliveryRecorder recorder,
        AgentReportBean reports)
        implements AgentSnapshotReader {
    private static final Duration LISTING = Duration.ofMinutes(2);

    @Override
    public Action plan(CopyKey copy, DesiredState desired, DesiredState recorded) {
        return recorder.plan(copy, desired, recorded);
    }

    @Override
    public PodReader pods() {
        return reports.transport().pods();
    }

    @Override
    public Optional<ObjectNode> lastSent(CopyKey copy) {
        return recorder.lastSent(copy);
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
        edges.forEach(edge -> reports.importOnce(edge, now));
    }
}
