package dev.drover.pull.agent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.SyncOptions;
import dev.drover.pull.format.MailboxCodecs;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.WorkManifest;
import dev.drover.state.CacheSyncState;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubCache;
import dev.drover.state.RestoreGuard;
import dev.drover.state.WriteFreeze;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The desired state of each copy on an agent's edge, from the mailbox that the agent applies. A copy that the mailbox
 * does not name stays as it is. Only the queue {@code mailbox} replaces the state, and any thread may read it.
 */
public final class AgentDesiredState {
    private static final DesiredState KEEP = new DesiredState.Keep(null);

    private record Applied(
            MailboxSnapshot snapshot,
            Map<ObjectKey, WorkManifest> manifests,
            Map<ObjectKey, DesiredState> desiredStates,
            long since) {}

    private final HubCache hub;
    private final CopyIndex copies;
    private final EdgeStateQueries edgeStates;
    private final RestoreGuard restoreGuard;
    private final WriteFreeze writeFreeze;
    private final Ticker ticker;
    private final String edge;
    private volatile @Nullable Applied applied;

    public AgentDesiredState(
            HubCache hub,
            CopyIndex copies,
            EdgeStateQueries edgeStates,
            RestoreGuard restoreGuard,
            WriteFreeze writeFreeze,
            Ticker ticker,
            String edge) {
        this.hub = hub;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.restoreGuard = restoreGuard;
        this.writeFreeze = writeFreeze;
        this.ticker = ticker;
        this.edge = edge;
        putEdgeCluster(EdgeClusterSpec.Limits.NONE, false);
        hub.setListing(Kind.EDGE, CacheSyncState.COMPLETE);
    }

    /** The work queue and the ledger read an edge's limits and its unjoin request from an EdgeCluster. */
    private void putEdgeCluster(EdgeClusterSpec.Limits limits, boolean isLeaving) {
        ObjectNode object = MailboxCodecs.newObject(Kind.EDGE, "v1alpha1");
        object.putObject("metadata")
                .put("name", edge)
                .putObject("annotations")
                .put(Ownership.UNJOIN, isLeaving ? "keep" : "");
        object.putObject("spec")
                .putObject("limits")
                .put("concurrency", limits.concurrency())
                .put("requestsPerSecond", limits.requestsPerSecond());
        hub.put(HubObject.of(object));
    }

    Optional<MailboxSnapshot> snapshot() {
        return Optional.ofNullable(applied).map(Applied::snapshot);
    }

    boolean isApplied(String indexId) {
        return snapshot().filter(now -> now.id().equals(indexId)).isPresent();
    }

    boolean hasBeenAppliedFor(Duration span) {
        Applied now = applied;
        return now != null && ticker.hasPassed(span, now.since());
    }

    /** Returns the copies whose desired state changes, Namespaces and CRDs first. */
    List<CopyKey> apply(MailboxSnapshot next) {
        Applied before = applied;
        Map<ObjectKey, WorkManifest> manifests = new HashMap<>();
        next.manifests().forEach(manifest -> manifests.put(manifest.key(), manifest));
        Map<ObjectKey, DesiredState> desiredStates = desiredStatesOf(next, manifests);
        Set<ObjectKey> changed = new HashSet<>(desiredStates.keySet());
        if (before != null) {
            changed.addAll(before.desiredStates().keySet());
            changed.removeIf(key -> Objects.equals(before.desiredStates().get(key), desiredStates.get(key)));
        }
        for (ObjectKey key : changed) {
            CopyKey copy = new CopyKey(edge, key);
            copies.track(copy);
            copies.recordProblem(copy, null);
        }
        putEdgeCluster(next.index().hubInfo().limits(), next.index().hubInfo().isLeaving());
        boolean wasIdle = before == null || writeFreeze.reason(edge).isPresent();
        applied = new Applied(next, manifests, desiredStates, ticker.nanos());
        restoreGuard.recordRaised(next.index().count());
        return copies.on(edge, (key, copy) -> wasIdle || changed.contains(key))
                .sorted(Comparator.comparing(copy -> !copy.object().isContainer()))
                .toList();
    }

    /** Takes what a write of the ledger needs from an index. Call it only while no mailbox is applied. */
    void prepareLedgerWrite(MailboxIndex index) {
        putEdgeCluster(index.hubInfo().limits(), index.hubInfo().isLeaving());
        restoreGuard.recordRaised(index.count());
    }

    /** From now on every copy stays as it is. */
    void clear() {
        applied = null;
    }

    /** A hold has no cause here, since the hub's side knows the cause and reports it. */
    private Map<ObjectKey, DesiredState> desiredStatesOf(
            MailboxSnapshot snapshot, Map<ObjectKey, WorkManifest> manifests) {
        Map<ObjectKey, DesiredState> desiredStates =
                new HashMap<>(snapshot.index().removals());
        Set<ObjectKey> kept = snapshot.kept();
        manifests.forEach((key, manifest) -> desiredStates.put(
                key, kept.contains(key) ? new DesiredState.Hold(manifest.put(), "", false) : manifest.put()));
        snapshot.index().rules().forEach((key, rule) -> {
            WorkManifest manifest = manifests.get(key);
            DesiredState.Put put = manifest == null ? placeholderPut(key.kind()) : manifest.put();
            desiredStates.put(key, new DesiredState.Hold(withRule(rule, put), "", true));
        });
        return desiredStates;
    }

    /** For a copy that has a removal rule and no manifest. It is always held, and only its rule is written. */
    private DesiredState.Put placeholderPut(Kind kind) {
        SyncOptions options = new SyncOptions(false, DeletionPolicy.ORPHAN, true, true);
        EdgeState state = edgeStates.get(edge);
        String version = state.watched(kind).map(EdgeState.Watched::version).orElse("");
        return new DesiredState.Put(
                CanonicalJson.EMPTY, "", options, new DesiredState.Origin("", List.of(), false), version, false, false);
    }

    private static DesiredState.Put withRule(MailboxIndex.RemovalRule rule, DesiredState.Put put) {
        SyncOptions options = put.options();
        SyncOptions held = new SyncOptions(
                options.adopts(),
                rule.removal(),
                options.isCreateOnly(),
                true,
                options.edgeOwned(),
                options.omitsUnknownFields());
        DesiredState.Origin origin = new DesiredState.Origin(put.origin().uid(), rule.policies(), false);
        return new DesiredState.Put(
                put.body(), put.hash(), held, origin, put.version(), put.isCustom(), put.isVerbatim());
    }

    /** Also records whether the copy is wanted, so that a copy that is gone is forgotten. */
    DesiredState reconcile(CopyKey key) {
        DesiredState desired = of(key.object());
        boolean isWanted = manifest(key.object()).isPresent();
        copies.track(key);
        copies.recordMailboxVerdict(key, isWanted, desired instanceof DesiredState.Remove, ticker.nanos());
        return desired instanceof DesiredState.Keep || writeFreeze.reason(edge).isEmpty()
                ? desired
                : new DesiredState.Hold(desired.withoutHold(), "", false);
    }

    DesiredState of(ObjectKey key) {
        Applied now = applied;
        return now == null ? KEEP : now.desiredStates().getOrDefault(key, KEEP);
    }

    Optional<WorkManifest> manifest(ObjectKey key) {
        return Optional.ofNullable(applied).map(now -> now.manifests().get(key));
    }

    Collection<WorkManifest> manifests() {
        Applied now = applied;
        return now == null ? List.of() : now.manifests().values();
    }
}
