package dev.drover.pull.agent;

import dev.drover.core.ApiResource;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.UnsearchedKinds;
import dev.drover.edge.EdgeReconciler;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Builds the payload of an agent's Lease. Only the single exchange of the queue {@code lease} calls it. */
public final class HeartbeatBuilder {
    /** How long withdrawals may take before the Lease lists the copies that are left. */
    private static final Duration WITHDRAWAL_GRACE = Duration.ofSeconds(3);

    /** While more withdrawals than this are under way, a list of them would only swell each renewal. */
    private static final int MAX_PENDING_WITHDRAWALS = 50;

    private static final EdgeHealth STARTING = new EdgeHealth(
            EdgeHealth.State.UNHEARD, ProblemReason.UNREACHABLE.text(), "its agent has yet to look at every copy");

    private final String version;
    private final AgentMailbox mailbox;
    private final EdgeStateQueries edgeStates;
    private final EdgeReconciler reconciler;
    private final AgentDesiredState desiredState;
    private final MailboxAcceptor acceptor;
    private final AgentStatusBuilder statusBuilder;
    private final WorkStatusReporter reporter;
    private AgentHeartbeat.Inventory inventory = AgentHeartbeat.Inventory.NONE;
    private boolean isWaiting;

    public HeartbeatBuilder(
            String version,
            AgentMailbox mailbox,
            EdgeStateQueries edgeStates,
            EdgeReconciler reconciler,
            AgentDesiredState desiredState,
            MailboxAcceptor acceptor,
            AgentStatusBuilder statusBuilder,
            WorkStatusReporter reporter) {
        this.version = version;
        this.mailbox = mailbox;
        this.edgeStates = edgeStates;
        this.reconciler = reconciler;
        this.desiredState = desiredState;
        this.acceptor = acceptor;
        this.statusBuilder = statusBuilder;
        this.reporter = reporter;
    }

    AgentHeartbeat build() {
        EdgeState state = edgeStates.get(mailbox.edge());
        EdgeHealth health = state.health();
        if (state.isOpen()) {
            health = acceptor.fault().or(reporter::fault).orElse(reporter.isSynced() ? EdgeHealth.READY : STARTING);
        } else if (health.is(EdgeHealth.State.UNHEARD) || health.is(EdgeHealth.State.READY)) {
            health = STARTING;
        }
        isWaiting = false;
        if (state.isOpen() && acceptor.hasDecided()) {
            updateInventory(mailbox.observed(), state.unsearched());
        }
        String hub = mailbox.firstIndex().map(MailboxIndex::hub).orElse("");
        String cluster = reconciler.connection().identity();
        String servedBy = reconciler.ledger().servedBy();
        AgentHeartbeat.Identity identity = new AgentHeartbeat.Identity(
                version, state.version(), hub, cluster, servedBy.equals(mailbox.edge()) ? "" : servedBy, true);
        return new AgentHeartbeat(
                identity, health, acceptor.count(), acceptor.serial(), acceptor.hasLeft(), kinds(state), inventory);
    }

    /** Whether the last heartbeat left out withdrawals that are under way. */
    boolean isWaiting() {
        return isWaiting;
    }

    /**
     * Also takes the inventory against a refused mailbox, so that the hub can tell what that would do. A refused
     * mailbox may be incomplete: a backup can fall between two writes, and a hub that is behind writes nothing.
     */
    private void updateInventory(ObservedMailbox observed, UnsearchedKinds unsearched) {
        Optional<MailboxSnapshot> complete = observed.complete();
        String id = complete.map(MailboxSnapshot::id).orElse("");
        boolean isApplied = desiredState.isApplied(id);
        boolean isRefused = observed.index()
                .filter(index -> index.hub().equals(mailbox.hubId()) && acceptor.refuses(index))
                .isPresent();
        if (!isApplied && !isRefused) {
            return;
        }
        Set<ObjectKey> named = ManifestWork.keys(
                complete.isPresent() ? complete.get().works() : observed.works().values());
        isWaiting = isApplied
                && statusBuilder.countPendingWithdrawals(named)
                        > (desiredState.hasBeenAppliedFor(WITHDRAWAL_GRACE) ? MAX_PENDING_WITHDRAWALS : 0);
        if (!isWaiting) {
            List<AgentCopyStatus> unlisted = statusBuilder.unlisted(named);
            List<String> idleJobs = statusBuilder.idleJobs();
            boolean hasLostJobs = reconciler.ledger().jobs().areRunsLost();
            inventory = new AgentHeartbeat.Inventory(id, unlisted, false, idleJobs, hasLostJobs, unsearched);
        }
    }

    private Map<Kind, AgentHeartbeat.ServedKind> kinds(EdgeState state) {
        Map<Kind, Boolean> areCustom = new HashMap<>();
        state.kinds().forEach((kind, watched) -> areCustom.put(kind, watched.isCustom()));
        for (WorkManifest manifest : desiredState.manifests()) {
            areCustom.put(manifest.key().kind(), manifest.put().isCustom());
        }
        Map<Kind, AgentHeartbeat.ServedKind> kinds = new HashMap<>();
        areCustom.forEach((kind, isCustom) -> {
            Optional<ApiResource> resource = state.discovery().find(kind);
            List<String> versions = resource.map(ApiResource::versions).orElse(List.of());
            String plural = isCustom ? resource.map(ApiResource::plural).orElse("") : "";
            EdgeState.Watched watched = state.kinds().get(kind);
            Problem problem = watched == null ? null : watched.syncState().problem();
            kinds.put(kind, new AgentHeartbeat.ServedKind(versions, isCustom, plural, problem));
        });
        return kinds;
    }
}
