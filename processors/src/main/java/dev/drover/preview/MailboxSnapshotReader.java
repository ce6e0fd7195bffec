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

/** Lists the mailboxes on the hub once, from which a preview learns the state of the pull edges. */
public record MailboxSnapshotReader(
        HubQueries hubCache,
        MailboxCache mailboxes,
        MailboxWatches watches,
        PullDeliveryRecorder recorder,
        AgentReportBean reports)
        implements AgentSnapshotReader {
    private static final Duration LIST_TIMEOUT = Duration.ofMinutes(2);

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

    /** Loads the reports of every pull edge into the caches. A fleet with no pull edge costs no request. */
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
            listed.orTimeout(LIST_TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
        }
        Instant now = Instant.now();
        edges.forEach(edge -> reports.importOnce(edge, now));
    }
}
