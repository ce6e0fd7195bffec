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

/** Takes one agent's reports into the store, where they stand for what an edge's watch would show. */
final class AgentReportImporter {
    private final HubQueries hubCache;
    private final CopyIndex copyIndex;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final DesiredMailbox desiredMailbox;
    private final Set<CopyKey> toRequeue = new LinkedHashSet<>();

    /** The copies that are known only from the Lease. */
    private final Set<ObjectKey> knownOnlyFromLease = new HashSet<>();

    private ObservedMailbox lastMailbox = ObservedMailbox.EMPTY;
    private @Nullable AgentHeartbeat lastHeartbeat;
    private boolean isListed;
    private boolean isCaughtUp;

    AgentReportImporter(
            HubQueries hubCache,
            CopyIndex copyIndex,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            DesiredMailbox desiredMailbox) {
        this.hubCache = hubCache;
        this.copyIndex = copyIndex;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.restoreGuard = restoreGuard;
        this.desiredMailbox = desiredMailbox;
    }

    /** Returns the copies to look at again, but for those that the edges' feed has been told of. */
    @SuppressWarnings("ReferenceEquality") // Each event makes a new value, of the parts that it changes.
    List<CopyKey> importReports(ObservedMailbox mailbox, @Nullable AgentHeartbeat heartbeat) {
        if (mailbox != lastMailbox || heartbeat != lastHeartbeat) {
            importWorks(mailbox);
            isCaughtUp =
                    heartbeat != null && heartbeat.identity().hub().equals(hubCache.id()) && take(heartbeat, mailbox);
            isListed |= isCaughtUp;
            lastMailbox = mailbox;
            lastHeartbeat = heartbeat;
        }
        boolean isEmptyEnough = mailbox.works().isEmpty()
                || hubCache.edge(desiredMailbox.edge)
                        .filter(EdgeClusterSpec::isDraining)
                        .isEmpty();
        recordAgentState(heartbeat, isCaughtUp && isEmptyEnough);
        List<CopyKey> copies = List.copyOf(toRequeue);
        toRequeue.clear();
        return copies;
    }

    /** A report goes with its letter. What it said of the copy stands until the agent says otherwise. */
    @SuppressWarnings("ReferenceEquality")
    private void importWorks(ObservedMailbox mailbox) {
        Set<ObjectKey> dropped = new HashSet<>();
        lastMailbox.works().forEach((name, work) -> {
            if (work != mailbox.works().get(name)) {
                dropped.addAll(work.statuses().keySet());
            }
        });
        mailbox.works().forEach((name, work) -> {
            if (work != lastMailbox.works().get(name)) {
                take(work);
            }
            dropped.removeIf(work.statuses()::containsKey);
        });
        for (ObjectKey key : dropped) {
            AgentCopyStatus last = desiredMailbox.statuses.get(key);
            if (last != null
                    && copyIndex.get(new CopyKey(desiredMailbox.edge, key)).isPresent()) {
                take(new AgentCopyStatus(key, "", false, null, last.observed(), last.run(), ""), key);
            } else {
                desiredMailbox.statuses.remove(key);
            }
        }
    }

    /** Says whether the agent has told of all that the present index means. One that is starting knows too little. */
    private boolean take(AgentHeartbeat heartbeat, ObservedMailbox mailbox) {
        boolean wasBehind = restoreGuard.isBehind(desiredMailbox.edge);
        restoreGuard.replace(desiredMailbox.edge, heartbeat.count());
        if (wasBehind != restoreGuard.isBehind(desiredMailbox.edge)) {
            copyIndex.on(desiredMailbox.edge, (key, copy) -> true).forEach(toRequeue::add);
        }
        Set<String> idleJobs = Set.copyOf(heartbeat.inventory().idleJobs());
        if (!desiredMailbox.idleJobs.containsAll(idleJobs)) {
            copyIndex
                    .on(desiredMailbox.edge, (key, copy) -> key.is(Kind.JOB) && copy.isWanted() && copy.seen() == null)
                    .forEach(toRequeue::add);
        }
        desiredMailbox.idleJobs = idleJobs;
        boolean isHealthy = heartbeat.health().is(EdgeHealth.State.READY);
        boolean hasReportedAll = isHealthy && importInventory(mailbox, heartbeat);
        if (isHealthy || lastHeartbeat == null) {
            importKinds(heartbeat);
        }
        return hasReportedAll;
    }

    private void take(ManifestWork work) {
        for (WorkManifest manifest : work.manifests()) {
            AgentCopyStatus copyStatus = work.statuses().get(manifest.key());
            if (copyStatus != null && manifest.hub().equals(hubCache.id())) {
                take(copyStatus, manifest.source());
            }
        }
    }

    private void take(AgentCopyStatus copyStatus, ObjectKey source) {
        CopyKey key = new CopyKey(desiredMailbox.edge, copyStatus.key());
        AgentCopyStatus before = desiredMailbox.statuses.put(key.object(), copyStatus);
        if (copyStatus.equals(before)) {
            return;
        }
        desiredMailbox.isDirty |=
                copyStatus.key().is(Kind.NAMESPACE); // The index depends on which of them the edge has.
        copyIndex.track(key, source);
        if (!copyStatus.hasSameOutcomeAs(before)) {
            toRequeue.add(key);
            if (!copyStatus.isInSync()) { // At once, or a gate would take the copy for right and never wake it.
                copyIndex.resetDelivery(key);
            }
        }
        Optional.ofNullable(copyStatus.run()).ifPresent(run -> jobRuns.spend(key, run));
        ObservedCopy observed = copyStatus.observed();
        if (observed == null) {
            recordAbsent(key);
        } else {
            copyIndex
                    .saw(key, observed)
                    .ifPresent(type -> edgeStates.changes().publish(new ChangeEvent.OfCopy(type, key)));
        }
    }

    private void recordAbsent(CopyKey key) {
        if (copyIndex.lost(key)) {
            edgeStates.changes().publish(new ChangeEvent.OfCopy(ChangeEvent.Type.CHANGED, key));
        }
    }

    /** Takes the copies that have no letter. Says whether the agent has told of all that the present index means. */
    private boolean importInventory(ObservedMailbox mailbox, AgentHeartbeat heartbeat) {
        Set<ObjectKey> named = new HashSet<>();
        Set<ObjectKey> answered = new HashSet<>();
        for (ManifestWork work : mailbox.works().values()) {
            work.manifests().forEach(manifest -> named.add(manifest.key()));
            answered.addAll(work.statuses().keySet());
        }
        boolean isAnswered = answered.size() == named.size();
        knownOnlyFromLease.removeAll(named);
        for (AgentCopyStatus unlistedCopy : heartbeat.inventory().unlisted()) {
            named.add(unlistedCopy.key());
            if (!desiredMailbox.statuses.containsKey(unlistedCopy.key())) {
                knownOnlyFromLease.add(unlistedCopy.key());
            }
            if (!answered.contains(unlistedCopy.key())) {
                take(
                        unlistedCopy,
                        Objects.requireNonNull(unlistedCopy.observed()).source());
            }
        }
        if (knownOnlyFromLease.size()
                > AgentHeartbeat.MAX_UNLISTED) { // An agent cannot pile them up, a note at a time.
            List.copyOf(knownOnlyFromLease).stream()
                    .filter(key -> !named.contains(key))
                    .forEach(this::drop);
        }
        Optional<MailboxIndex> completed = mailbox.complete()
                .filter(complete -> complete.id().equals(heartbeat.inventory().indexId()))
                .map(MailboxSnapshot::index);
        completed.ifPresent(index -> dropAllBut(
                index,
                key -> named.contains(key)
                        || !heartbeat.inventory().covers(key, index)
                        || Optional.ofNullable(heartbeat.kinds().get(key.kind()))
                                .map(AgentHeartbeat.ServedKind::problem)
                                .isPresent()));
        return completed.isPresent() && isAnswered && !heartbeat.inventory().hasMore();
    }

    private void dropAllBut(MailboxIndex index, Predicate<ObjectKey> mayBeThere) {
        Stream.concat(desiredMailbox.statuses.keySet().stream(), index.removals().keySet().stream())
                .filter(mayBeThere.negate())
                .toList()
                .forEach(this::drop);
        jobRuns.retain(desiredMailbox.edge, (job, run) -> desiredMailbox.statuses.containsKey(job));
    }

    /** The copy has gone, and so has the need to withdraw it. */
    private void drop(ObjectKey object) {
        CopyKey key = new CopyKey(desiredMailbox.edge, object);
        desiredMailbox.statuses.remove(object);
        knownOnlyFromLease.remove(object);
        if (desiredMailbox.of(object).removal() != null) {
            desiredMailbox.put(object, copyIndex.get(key).isPresent() ? MailboxEntry.NONE : null);
        }
        recordAbsent(key);
    }

    /** An object travels in a version that both sides serve, so a change here has its copies rendered again. */
    private void importKinds(AgentHeartbeat heartbeat) {
        Map<Kind, ApiResource> resources = new HashMap<>();
        Map<Kind, EdgeState.Watched> watched = new HashMap<>();
        heartbeat.kinds().forEach((kind, served) -> {
            if (!served.versions().isEmpty()) {
                resources.put(kind, resource(kind, served));
            }
            CacheSyncState listing = new CacheSyncState(served.problem() == null, served.problem());
            watched.put(kind, new EdgeState.Watched("", served.isCustom(), listing));
        });
        EdgeState before = edgeStates.get(desiredMailbox.edge);
        ApiDiscovery discovery = new ApiDiscovery(resources, Set.of());
        if (!discovery.equals(before.catalog()) || !watched.equals(before.kinds())) {
            edgeStates.recordAgentKinds(desiredMailbox.edge, discovery, watched);
            copyIndex
                    .on(
                            desiredMailbox.edge,
                            (key, copy) -> !discovery
                                            .find(key.kind())
                                            .equals(before.catalog().find(key.kind()))
                                    || !Objects.equals(
                                            watched.get(key.kind()),
                                            before.kinds().get(key.kind())))
                    .forEach(toRequeue::add);
        }
    }

    private ApiResource resource(Kind kind, AgentHeartbeat.ServedKind served) {
        Optional<ApiResource> onHub = hubCache.catalog().find(kind);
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
        edgeStates.recordAgent(desiredMailbox.edge, agent, version, unsearched, hasLeft);
    }
}
