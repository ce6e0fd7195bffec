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
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.MailboxIndex;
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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one agent's reports into the caches, where they replace what a watch of the edge would show. The mailbox and
 * the gateway both use it. Callers hold the edge's lock, and pass a consumer for the copies to requeue.
 */
public final class AgentReportImporter {

    /** The orders that the agent has been given, by either transport. */
    public interface GivenOrders {

        boolean hasManifest(ObjectKey key);

        /** Whether the agent has reported on the copy's manifest. */
        boolean isReported(ObjectKey key);

        boolean isFullyReported();

        /** The index, if it has this id and the agent has all that it lists. */
        Optional<MailboxIndex> completeIndex(String id);
    }

    /** The caches that reports go into. */
    public record Caches(
            HubQueries hub,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard) {}

    private final HubQueries hub;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final DesiredMailbox desired;
    private final BiConsumer<ChangeEvent.Type, CopyKey> events;
    private final Set<ObjectKey> knownOnlyFromLease = new HashSet<>();
    private boolean hasHadHeartbeat;
    private boolean isListed;
    private boolean isCaughtUp;

    /** {@code events} is told of each change that a watch of the edge would have announced. */
    public AgentReportImporter(Caches caches, DesiredMailbox desired, BiConsumer<ChangeEvent.Type, CopyKey> events) {
        this.hub = caches.hub();
        this.copies = caches.copies();
        this.edgeStates = caches.edgeStates();
        this.jobRuns = caches.jobRuns();
        this.restoreGuard = caches.restoreGuard();
        this.desired = desired;
        this.events = events;
    }

    /** Starts a record of the copy of a manifest from an earlier run of Drover. */
    public void track(WorkManifest manifest) {
        if (manifest.hub().equals(hub.id())) {
            copies.trackFromMailbox(
                    new CopyKey(desired.edge, manifest.key()),
                    manifest.source(),
                    manifest.put().origin().policies());
        }
    }

    /**
     * For a preview, whose single read may fall between a new index and the agent's answer to it. An agent that has
     * completed any index counts as having reported every copy, as it does for the running Drover.
     */
    public void assumeListed(@Nullable AgentHeartbeat heartbeat) {
        isListed |= heartbeat != null
                && heartbeat.isFor(hub.id())
                && !heartbeat.inventory().indexId().isEmpty();
    }

    /** A report disappears with its manifest. What it said of the copy counts until the agent says otherwise. */
    public void importLossOfManifest(ObjectKey key, Consumer<CopyKey> toRequeue) {
        AgentCopyStatus last = desired.status(key);
        if (last != null && copies.get(new CopyKey(desired.edge, key)).isPresent()) {
            importStatus(new AgentCopyStatus(key, "", false, null, last.observed(), last.run(), ""), key, toRequeue);
        } else {
            desired.putStatus(key, null);
        }
    }

    /** Call it after each change of the heartbeat, the orders or the reports. */
    public void importHeartbeat(@Nullable AgentHeartbeat heartbeat, GivenOrders orders, Consumer<CopyKey> toRequeue) {
        if (heartbeat != null && heartbeat.identity().impersonates() != desired.impersonates) {
            desired.impersonates = heartbeat.identity().impersonates();
            copies.on(desired.edge, (key, copy) -> true).forEach(toRequeue);
        }
        isCaughtUp = heartbeat != null && heartbeat.isFor(hub.id()) && importOwn(heartbeat, orders, toRequeue);
        isListed |= isCaughtUp;
        hasHadHeartbeat = heartbeat != null;
    }

    /** Records that the agent has new orders, on which it has yet to report. */
    public void awaitAnswer() {
        isCaughtUp = false;
    }

    public boolean isCaughtUp() {
        return isCaughtUp;
    }

    /** Returns whether the agent has reported on all of the current index. A starting agent knows too little. */
    private boolean importOwn(AgentHeartbeat heartbeat, GivenOrders orders, Consumer<CopyKey> toRequeue) {
        boolean wasBehind = restoreGuard.isBehind(desired.edge);
        restoreGuard.recordReported(desired.edge, heartbeat.count());
        if (wasBehind != restoreGuard.isBehind(desired.edge)) {
            copies.on(desired.edge, (key, copy) -> true).forEach(toRequeue);
        }
        Set<String> idleJobs = Set.copyOf(heartbeat.inventory().idleJobs());
        if (!desired.idleJobs.containsAll(idleJobs)) {
            copies.on(desired.edge, (key, copy) -> key.is(Kind.JOB) && copy.isWanted() && copy.observed() == null)
                    .forEach(toRequeue);
        }
        desired.idleJobs = idleJobs;
        boolean isHealthy = heartbeat.health().is(EdgeHealth.State.READY);
        boolean hasReportedAll = isHealthy && importInventory(orders, heartbeat, toRequeue);
        if (isHealthy || !hasHadHeartbeat) {
            importKinds(heartbeat, toRequeue);
        }
        return hasReportedAll;
    }

    public void importStatus(AgentCopyStatus status, ObjectKey source, Consumer<CopyKey> toRequeue) {
        CopyKey key = new CopyKey(desired.edge, status.key());
        AgentCopyStatus before = desired.putStatus(key.object(), status);
        if (status.equals(before)) {
            return;
        }
        // The index depends on which Namespaces the edge has.
        desired.isDirty |= status.key().is(Kind.NAMESPACE);
        copies.track(key, source);
        if (!status.hasSameOutcomeAs(before)) {
            toRequeue.accept(key);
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
            copies.recordObserved(key, observed).ifPresent(type -> events.accept(type, key));
        }
    }

    private void recordAbsent(CopyKey key) {
        if (copies.recordGone(key)) {
            events.accept(ChangeEvent.Type.CHANGED, key);
        }
    }

    /** Imports the copies without a manifest. Returns whether the agent has reported on all of the current index. */
    private boolean importInventory(GivenOrders orders, AgentHeartbeat heartbeat, Consumer<CopyKey> toRequeue) {
        AgentHeartbeat.Inventory inventory = heartbeat.inventory();
        Set<ObjectKey> unlisted = new HashSet<>();
        Predicate<ObjectKey> isNamed = key -> orders.hasManifest(key) || unlisted.contains(key);
        knownOnlyFromLease.removeIf(orders::hasManifest);
        for (AgentCopyStatus unlistedCopy : inventory.unlisted()) {
            unlisted.add(unlistedCopy.key());
            if (desired.status(unlistedCopy.key()) == null) {
                knownOnlyFromLease.add(unlistedCopy.key());
            }
            if (!orders.isReported(unlistedCopy.key())) {
                ObservedCopy observed = Objects.requireNonNull(unlistedCopy.observed());
                importStatus(unlistedCopy, observed.source(), toRequeue);
            }
        }
        // This bound keeps an agent from piling up unlisted copies over many heartbeats.
        if (knownOnlyFromLease.size() > AgentHeartbeat.MAX_UNLISTED) {
            List.copyOf(knownOnlyFromLease).stream().filter(isNamed.negate()).forEach(this::drop);
        }
        Optional<MailboxIndex> completed = orders.completeIndex(inventory.indexId());
        completed.ifPresent(index -> dropAllBut(index, isNamed.or(key -> {
            AgentHeartbeat.ServedKind served = heartbeat.kinds().get(key.kind());
            boolean isUnlistable = served != null && served.problem() != null;
            return !inventory.covers(key, index) || isUnlistable;
        })));
        return completed.isPresent() && !inventory.hasMore() && orders.isFullyReported();
    }

    private void dropAllBut(MailboxIndex index, Predicate<ObjectKey> mayBeThere) {
        Stream.concat(desired.reported().stream(), index.removals().keySet().stream())
                .filter(mayBeThere.negate())
                .toList()
                .forEach(this::drop);
        jobRuns.retain(desired.edge, (job, run) -> desired.status(job) != null);
    }

    /** Records that a copy is gone, which also ends its withdrawal. */
    private void drop(ObjectKey object) {
        CopyKey key = new CopyKey(desired.edge, object);
        desired.putStatus(object, null);
        knownOnlyFromLease.remove(object);
        if (desired.of(object).removal() != null) {
            desired.put(object, copies.get(key).isPresent() ? MailboxEntry.NONE : null);
        }
        recordAbsent(key);
    }

    /** A copy is sent in a version that both sides serve, so a change of a kind requeues its copies. */
    private void importKinds(AgentHeartbeat heartbeat, Consumer<CopyKey> toRequeue) {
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
            copies.on(desired.edge, (key, copy) -> hasChanged.test(key.kind())).forEach(toRequeue);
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

    /** A draining edge counts as fully reported only once its agent has no manifest. */
    public void recordAgentState(@Nullable AgentHeartbeat heartbeat, BooleanSupplier hasNoManifest) {
        boolean hasReportedAll = isCaughtUp
                && (hub.edge(desired.edge).filter(EdgeClusterSpec::isDraining).isEmpty()
                        || hasNoManifest.getAsBoolean());
        EdgeState.Agent agent = new EdgeState.Agent(
                heartbeat == null ? "" : heartbeat.identity().agentVersion(), isListed, hasReportedAll);
        String version = heartbeat == null ? "" : heartbeat.identity().kubernetesVersion();
        boolean hasLeft = hasReportedAll && heartbeat != null && heartbeat.hasLeft();
        UnsearchedKinds unsearched =
                heartbeat == null ? UnsearchedKinds.NONE : heartbeat.inventory().unsearched();
        edgeStates.recordAgent(desired.edge, agent, version, unsearched, hasLeft);
    }
}
