package dev.drover.pull.hub;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.pull.cache.ObservedAgentLease;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import dev.drover.state.ChangeEvent;
import dev.drover.state.CopyQueries;
import dev.drover.state.HubQueries;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the reports that have changed in one edge's mailbox, and passes them to the {@link AgentReportImporter}.
 * Callers hold the edge's lock in {@link PullTransport}.
 */
final class MailboxReportReader {

    private record StoredOrders(ObservedMailbox mailbox, Set<ObjectKey> named, Set<ObjectKey> reported)
            implements AgentReportImporter.GivenOrders {

        static StoredOrders of(ObservedMailbox mailbox) {
            Set<ObjectKey> reported = new HashSet<>();
            mailbox.works()
                    .values()
                    .forEach(work -> reported.addAll(work.statuses().keySet()));
            return new StoredOrders(mailbox, ManifestWork.keys(mailbox.works().values()), reported);
        }

        @Override
        public boolean hasManifest(ObjectKey key) {
            return named.contains(key);
        }

        @Override
        public boolean isReported(ObjectKey key) {
            return reported.contains(key);
        }

        @Override
        public boolean isFullyReported() {
            return reported.size() == named.size();
        }

        @Override
        public Optional<MailboxIndex> completeIndex(String id) {
            return mailbox.complete()
                    .filter(complete -> complete.id().equals(id))
                    .map(MailboxSnapshot::index);
        }
    }

    private final HubQueries hub;
    private final CopyQueries copies;
    private final DesiredMailbox desired;
    private final AgentReportImporter importer;
    private ObservedMailbox lastMailbox = ObservedMailbox.EMPTY;
    private @Nullable AgentHeartbeat lastHeartbeat;

    MailboxReportReader(AgentReportImporter.Caches caches, DesiredMailbox desired) {
        this.hub = caches.hub();
        this.copies = caches.copies();
        this.desired = desired;
        this.importer = new AgentReportImporter(
                caches,
                desired,
                (type, key) -> caches.edgeStates().changes().publish(new ChangeEvent.OfCopy(type, key)));
    }

    /** Returns the copies to requeue, apart from those whose change it has published as an edge's event. */
    @SuppressWarnings("ReferenceEquality") // Each watch event replaces the values that it changes.
    List<CopyKey> importReports(ObservedMailbox mailbox, @Nullable ObservedAgentLease lease) {
        AgentHeartbeat heartbeat = lease == null ? null : lease.heartbeat();
        boolean isFirst = !desired.isLoaded;
        if (isFirst) {
            load(mailbox, heartbeat);
        }
        Set<CopyKey> toRequeue = new LinkedHashSet<>();
        if (mailbox != lastMailbox || heartbeat != lastHeartbeat) {
            importWorks(mailbox, toRequeue::add);
            importer.importHeartbeat(heartbeat, StoredOrders.of(mailbox), toRequeue::add);
            lastMailbox = mailbox;
            lastHeartbeat = heartbeat;
        }
        importer.recordAgentState(heartbeat, () -> mailbox.works().isEmpty());
        return isFirst ? copies.on(desired.edge, (key, copy) -> true).toList() : List.copyOf(toRequeue);
    }

    /** Imports from a single list, for a preview. */
    void importOnce(ObservedMailbox mailbox, @Nullable ObservedAgentLease lease) {
        importer.assumeListed(lease == null ? null : lease.heartbeat());
        importReports(mailbox, lease);
    }

    /** Takes over what an earlier run of Drover left in the mailbox. */
    private void load(ObservedMailbox mailbox, @Nullable AgentHeartbeat heartbeat) {
        mailbox.index()
                .filter(index -> index.hub().equals(hub.id()))
                .ifPresent(index -> desired.load(mailbox, index, heartbeat));
        mailbox.works().values().forEach(work -> work.manifests().forEach(importer::track));
        desired.isLoaded = true;
    }

    @SuppressWarnings("ReferenceEquality")
    private void importWorks(ObservedMailbox mailbox, Consumer<CopyKey> toRequeue) {
        Set<ObjectKey> dropped = new HashSet<>();
        lastMailbox.works().forEach((name, work) -> {
            if (work != mailbox.works().get(name)) {
                dropped.addAll(work.statuses().keySet());
            }
        });
        mailbox.works().forEach((name, work) -> {
            if (work != lastMailbox.works().get(name)) {
                importWork(work, toRequeue);
            }
            dropped.removeIf(work.statuses()::containsKey);
        });
        dropped.forEach(key -> importer.importLossOfManifest(key, toRequeue));
    }

    private void importWork(ManifestWork work, Consumer<CopyKey> toRequeue) {
        for (WorkManifest manifest : work.manifests()) {
            AgentCopyStatus status = work.statuses().get(manifest.key());
            if (status != null && manifest.hub().equals(hub.id())) {
                importer.importStatus(status, manifest.source(), toRequeue);
            }
        }
    }
}
