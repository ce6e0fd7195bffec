package dev.drover.pull.agent;

import dev.drover.core.ApiResource;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.core.UnsearchedKinds;
import dev.drover.edge.EdgeReconciler;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.WorkManifest;
import dev.drover.state.EdgeState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Composes what an agent's Lease says. */
final class HeartbeatBuilder {
    /** So long may withdrawals take before those that are left are told of. */
    private static final Duration WITHDRAWAL_GRACE = Duration.ofSeconds(3);

    /** While more than these are under way, a list of them would only swell each renewal. */
    private static final int MAX_PENDING_WITHDRAWALS = 50;

    private static final EdgeHealth STARTING = new EdgeHealth(
            EdgeHealth.State.UNHEARD, ProblemReason.UNREACHABLE.word(), "its agent has yet to look at every copy");

    private final AgentComponents.Post post;
    private final EdgeReconciler connection;
    private final AgentDesiredState desiredState;
    private final MailboxAcceptor acceptor;
    private final AgentStatusBuilder statusBuilder;
    private final WorkStatusReporter reporter;
    private AgentHeartbeat.Inventory inventory = AgentHeartbeat.Inventory.NONE;
    private boolean isWaiting;

    HeartbeatBuilder(
            AgentComponents.Post post,
            EdgeReconciler connection,
            AgentDesiredState desiredState,
            MailboxAcceptor acceptor,
            AgentStatusBuilder statusBuilder,
            WorkStatusReporter reporter) {
        this.post = post;
        this.connection = connection;
        this.desiredState = desiredState;
        this.acceptor = acceptor;
        this.statusBuilder = statusBuilder;
        this.reporter = reporter;
    }

    AgentHeartbeat build() {
        EdgeState state = post.store().edgeStates().get(post.edge());
        EdgeHealth health = state.isOpen()
                ? acceptor.fault().or(reporter::fault).orElse(reporter.isSynced() ? EdgeHealth.READY : STARTING)
                : state.health().is(EdgeHealth.State.UNHEARD) || state.health().is(EdgeHealth.State.READY)
                        ? STARTING
                        : state.health();
        isWaiting = false;
        if (state.isOpen() && acceptor.hasDecided()) {
            updateInventory(post.mailbox(), state.unsearched());
        }
        return new AgentHeartbeat(
                new AgentHeartbeat.Identity(
                        post.version(),
                        state.version(),
                        post.first().map(MailboxIndex::hub).orElse(""),
                        connection.connection().identity(),
                        connection.ledger().servedBy().equals(post.edge())
                                ? ""
                                : connection.ledger().servedBy()),
                health,
                acceptor.count(),
                acceptor.serial(),
                acceptor.hasLeft(),
                kinds(state),
                inventory);
    }

    /** Whether the last note left out withdrawals that are under way. */
    boolean isWaiting() {
        return isWaiting;
    }

    /**
     * A mailbox that is refused is accounted for too, so that the hub can tell what it would do. That one need not be
     * whole, since a backup can fall between two writes, and nothing completes it while the hub is behind.
     */
    private void updateInventory(ObservedMailbox mailbox, UnsearchedKinds unsearched) {
        Optional<MailboxSnapshot> complete = mailbox.complete();
        String id = complete.map(MailboxSnapshot::id).orElse("");
        boolean isApplied =
                desiredState.snapshot().filter(now -> now.id().equals(id)).isPresent();
        boolean isRefused = mailbox.index()
                .filter(index -> index.hub().equals(post.store().hubCache().id()) && acceptor.refuses(index))
                .isPresent();
        if (!isApplied && !isRefused) {
            return;
        }
        Set<ObjectKey> named =
                complete
                        .map(MailboxSnapshot::works)
                        .orElse(List.copyOf(mailbox.works().values()))
                        .stream()
                        .flatMap(work -> work.manifests().stream())
                        .map(WorkManifest::key)
                        .collect(Collectors.toSet());
        isWaiting = isApplied
                && statusBuilder.countPendingWithdrawals(named)
                        > (desiredState.hasBeenAppliedFor(WITHDRAWAL_GRACE) ? MAX_PENDING_WITHDRAWALS : 0);
        if (!isWaiting) {
            inventory = new AgentHeartbeat.Inventory(
                    id,
                    statusBuilder.unlisted(named),
                    false,
                    statusBuilder.idleJobs(),
                    connection.ledger().jobs().areRunsLost(),
                    unsearched);
        }
    }

    private Map<Kind, AgentHeartbeat.ServedKind> kinds(EdgeState state) {
        Map<Kind, Boolean> areCustom = new HashMap<>();
        state.kinds().forEach((kind, watched) -> areCustom.put(kind, watched.isCustom()));
        desiredState
                .manifests()
                .forEach(manifest ->
                        areCustom.put(manifest.key().kind(), manifest.put().isCustom()));
        Map<Kind, AgentHeartbeat.ServedKind> kinds = new HashMap<>();
        areCustom.forEach((kind, isCustom) -> {
            Optional<ApiResource> resource = state.catalog().find(kind);
            kinds.put(
                    kind,
                    new AgentHeartbeat.ServedKind(
                            resource.map(ApiResource::versions).orElse(List.of()),
                            isCustom,
                            resource.filter(any -> isCustom)
                                    .map(ApiResource::plural)
                                    .orElse(""),
                            state.watched(kind)
                                    .map(watched -> watched.listing().problem())
                                    .orElse(null)));
        });
        return kinds;
    }
}
