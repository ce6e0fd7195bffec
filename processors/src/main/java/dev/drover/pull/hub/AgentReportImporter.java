package dev.drover.pull.hub;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.UnsearchedKinds;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.pull.cache.ObservedAgentLease;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import dev.drover.state.CacheSyncState;
import dev.drover.state.ChangeEvent;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one agent's reports into the caches, where they replace what a watch of the edge would show. Callers hold the
 * edge's lock in {@link PullTransport}.
 */
final class AgentReportImporter {
    private final HubQueries hub;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final DesiredMailbox desired;

    private final Set<ObjectKey> knownOnlyFromLease = new HashSet<>();

    private ObservedMailbox lastMailbox = ObservedMailbox.EMPTY;
    private @Nullable AgentHeartbeat lastHeartbeat;
    private boolean isListed;
    private boolean isCaughtUp;

    AgentReportImporter(
            HubQueries hub,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            DesiredMailbox desired) {
        this.hub = hub;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.restoreGuard = restoreGuard;
        this.desired = desired;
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
            importWorks(mailbox, toRequeue);
            if (heartbeat != null && heartbeat.identity().impersonates() != desired.impersonates) {
                desired.impersonates = heartbeat.identity().impersonates();
                copies.on(desired.edge, (key, copy) -> true).forEach(toRequeue::add);
            }
            isCaughtUp =
                    heartbeat != null && heartbeat.isFor(hub.id()) && importHeartbeat(heartbeat, mailbox, toRequeue);
            isListed |= isCaughtUp;
            lastMailbox = mailbox;
            lastHeartbeat = heartbeat;
        }
        boolean isEmptyEnough = mailbox.works().isEmpty()
                || hub.edge(desired.edge).filter(EdgeClusterSpec::isDraining).isEmpty();
        recordAgentState(heartbeat, isCaughtUp && isEmptyEnough);
        return isFirst ? copies.on(desired.edge, (key, copy) -> true).toList() : List.copyOf(toRequeue);
    }

    /**
     * For a preview, whose single read may fall between a new index and the agent's answer to it. An agent that has
     * completed any index counts as having reported every copy, as it does for the running Drover.
     */
    void importOnce(ObservedMailbox mailbox, @Nullable ObservedAgentLease lease) {
        isListed |= lease != null
                && lease.heartbeat().isFor(hub.id())
                && !lease.heartbeat().inventory().indexId().isEmpty();
        importReports(mailbox, lease);
    }

    /** Takes over what an earlier run of Drover left in the mailbox. */
    private void load(ObservedMailbox mailbox, @Nullable AgentHeartbeat heartbeat) {
        mailbox.index()
                .filter(index -> index.hub().equals(hub.id()))
                .ifPresent(index -> desired.load(mailbox, index, heartbeat));
        mailbox.works().values().stream()
                .flatMap(work -> work.manifests().stream())
                .filter(manifest -> manifest.hub().equals(hub.id()))
                .forEach(manifest -> copies.trackFromMailbox(
                        new CopyKey(desired.edge, manifest.key()),
                        manifest.source(),
                        manifest.put().origin().policies()));
        desired.isLoaded = true;
    }

    /** A report disappears with its manifest. What it said of the copy counts until the agent says otherwise. */
    @SuppressWarnings("ReferenceEquality")
    private void importWorks(ObservedMailbox mailbox, Set<CopyKey> toRequeue) {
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
        for (ObjectKey key : dropped) {
            AgentCopyStatus last = desired.statuses.get(key);
            if (last != null && copies.get(new CopyKey(desired.edge, key)).isPresent()) {
                importStatus(
                        new AgentCopyStatus(key, "", false, null, last.observed(), last.run(), ""), key, toRequeue);
            } else {
                desired.statuses.remove(key);
            }
        }
    }

    /** Returns whether the agent has reported on all of the current index. A starting agent knows too little. */
    private boolean importHeartbeat(AgentHeartbeat heartbeat, ObservedMailbox mailbox, Set<CopyKey> toRequeue) {
        boolean wasBehind = restoreGuard.isBehind(desired.edge);
        restoreGuard.recordReported(desired.edge, heartbeat.count());
        if (wasBehind != restoreGuard.isBehind(desired.edge)) {
            copies.on(desired.edge, (key, copy) -> true).forEach(toRequeue::add);
        }
        Set<String> idleJobs = Set.copyOf(heartbeat.inventory().idleJobs());
        if (!desired.idleJobs.containsAll(idleJobs)) {
            copies.on(desired.edge, (key, copy) -> key.is(Kind.JOB) && copy.isWanted() && copy.observed() == null)
                    .forEach(toRequeue::add);
        }
        desired.idleJobs = idleJobs;
        boolean isHealthy = heartbeat.health().is(EdgeHealth.State.READY);
        boolean hasReportedAll = isHealthy && importInventory(mailbox, heartbeat, toRequeue);
        if (isHealthy || lastHeartbeat == null) {
            importKinds(heartbeat, toRequeue);
        }
        return hasReportedAll;
    }

    private void importWork(ManifestWork work, Set<CopyKey> toRequeue) {
        for (WorkManifest manifest : work.manifests()) {
            AgentCopyStatus status = work.statuses().get(manifest.key());
            if (status != null && manifest.hub().equals(hub.id())) {
                importStatus(status, manifest.source(), toRequeue);
            }
        }
    }

    private void importStatus(AgentCopyStatus status, ObjectKey source, Set<CopyKey> toRequeue) {
        CopyKey key = new CopyKey(desired.edge, status.key());
        AgentCopyStatus before = desired.statuses.put(key.object(), status);
        if (status.equals(before)) {
            return;
        }
        // The index depends on which Namespaces the edge has.
        desired.isDirty |= status.key().is(Kind.NAMESPACE);
        copies.track(key, source);
        if (!status.hasSameOutcomeAs(before)) {
            toRequeue.add(key);
            // Reset at once, or a gate would take the copy to be in sync, and never requeue it.
            if (!status.isInSync()) {
                copies.resetDelivery(key);
            }
        }
        Optional.ofNullable(status.run()).ifPresent(run -> jobRuns.recordRun(key, run));
        ObservedCopy observed = status.observed();
        if (observed == null) {
            recordAbsent(key);
        } else {
            copies.recordObserved(key, observed)
                    .ifPresent(type -> edgeStates.changes().publish(new ChangeEvent.OfCopy(type, key)));
        }
    }

    private void recordAbsent(CopyKey key) {
        if (copies.recordGone(key)) {
            edgeStates.changes().publish(new ChangeEvent.OfCopy(ChangeEvent.Type.CHANGED, key));
        }
    }

    /** Imports the copies without a manifest. Returns whether the agent has reported on all of the current index. */
    private boolean importInventory(ObservedMailbox mailbox, AgentHeartbeat heartbeat, Set<CopyKey> toRequeue) {
        AgentHeartbeat.Inventory inventory = heartbeat.inventory();
        Set<ObjectKey> named = ManifestWork.keys(mailbox.works().values());
        Set<ObjectKey> reported = new HashSet<>();
        mailbox.works().values().forEach(work -> reported.addAll(work.statuses().keySet()));
        boolean isFullyReported = reported.size() == named.size();
        knownOnlyFromLease.removeAll(named);
        for (AgentCopyStatus unlistedCopy : inventory.unlisted()) {
            named.add(unlistedCopy.key());
            if (!desired.statuses.containsKey(unlistedCopy.key())) {
                knownOnlyFromLease.add(unlistedCopy.key());
            }
            if (!reported.contains(unlistedCopy.key())) {
                ObservedCopy observed = Objects.requireNonNull(unlistedCopy.observed());
                importStatus(unlistedCopy, observed.source(), toRequeue);
            }
        }
        // This bound keeps an agent from piling up unlisted copies over many heartbeats.
        if (knownOnlyFromLease.size() > AgentHeartbeat.MAX_UNLISTED) {
            List.copyOf(knownOnlyFromLease).stream()
                    .filter(key -> !named.contains(key))
                    .forEach(this::drop);
        }
        Optional<MailboxIndex> completed = mailbox.complete()
                .filter(complete -> complete.id().equals(inventory.indexId()))
                .map(MailboxSnapshot::index);
        completed.ifPresent(index -> dropAllBut(index, key -> {
            AgentHeartbeat.ServedKind served = heartbeat.kinds().get(key.kind());
            boolean isUnlistable = served != null && served.problem() != null;
            return named.contains(key) || !inventory.covers(key, index) || isUnlistable;
        }));
        return completed.isPresent() && isFullyReported && !inventory.hasMore();
    }

    private void dropAllBut(MailboxIndex index, Predicate<ObjectKey> mayBeThere) {
        Stream.concat(desired.statuses.keySet().stream(), index.removals().keySet().stream())
                .filter(mayBeThere.negate())
                .toList()
                .forEach(this::drop);
        jobRuns.retain(desired.edge, (job, run) -> desired.statuses.containsKey(job));
    }

    /** Records that a copy is gone, which also ends its withdrawal. */
    private void drop(ObjectKey object) {
        CopyKey key = new CopyKey(desired.edge, object);
        desired.statuses.remove(object);
        knownOnlyFromLease.remove(object);
        if (desired.of(object).removal() != null) {
            desired.put(object, copies.get(key).isPresent() ? MailboxEntry.NONE : null);
        }
        recordAbsent(key);
    }

    /** A copy is sent in a version that both sides serve, so a change of a kind requeues its copies. */
    private void importKinds(AgentHeartbeat heartbeat, Set<CopyKey> toRequeue) {
        Map<Kind, ApiResource> resources = new HashMap<>();
        Map<Kind, EdgeState.Watched> watched = new HashMap<>();
        heartbeat.kinds().forEach((kind, served) -> {
            if (!served.versions().isEmpty()) {
                resources.put(kind, resource(kind, served));
            }
            CacheSyncState listing = new CacheSyncState(served.problem() == null, served.problem());
            watched.put(kind, new EdgeState.Watched("", served.isCustom(), listing));
        });
        EdgeState before = edgeStates.get(desired.edge);
        ApiDiscovery discovery = new ApiDiscovery(resources, Set.of());
        if (!discovery.equals(before.discovery()) || !watched.equals(before.kinds())) {
            edgeStates.recordAgentKinds(desired.edge, discovery, watched);
            Predicate<Kind> hasChanged =
                    kind -> !discovery.find(kind).equals(before.discovery().find(kind))
                            || !Objects.equals(watched.get(kind), before.kinds().get(kind));
            copies.on(desired.edge, (key, copy) -> hasChanged.test(key.kind())).forEach(toRequeue::add);
        }
    }

    private ApiResource resource(Kind kind, AgentHeartbeat.ServedKind served) {
        Optional<ApiResource> onHub = hub.discovery().find(kind);
        return new ApiResource(
                kind,
                onHub.map(ApiResource::plural).orElse(served.plural()),
                onHub.map(ApiResource::shortNames).orElse(List.of()),
                onHub.map(ApiResource::isNamespaced).orElse(true),
                served.versions(),
                Set.of(),
                false);
    }

    private void recordAgentState(@Nullable AgentHeartbeat heartbeat, boolean hasReportedAll) {
        EdgeState.Agent agent = new EdgeState.Agent(
                heartbeat == null ? "" : heartbeat.identity().agentVersion(), isListed, hasReportedAll);
        String version = heartbeat == null ? "" : heartbeat.identity().kubernetesVersion();
        boolean hasLeft = hasReportedAll && heartbeat != null && heartbeat.hasLeft();
        UnsearchedKinds unsearched =
                heartbeat == null ? UnsearchedKinds.NONE : heartbeat.inventory().unsearched();
        edgeStates.recordAgent(desired.edge, agent, version, unsearched, hasLeft);
    }
}
