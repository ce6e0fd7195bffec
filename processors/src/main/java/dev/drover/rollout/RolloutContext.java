package dev.drover.rollout;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.core.copy.HookAnnotations;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.report.ReportBuilder;
import dev.drover.revision.RevisionDrafter;
import dev.drover.revision.StoredRolloutIndex;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubCache;
import dev.drover.state.UndoIndex;
import dev.drover.state.WriteFreeze;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** The caches and the collaborators that all rollouts share. */
public final class RolloutContext {
    final HubCache hub;
    final PlacementIndex placements;
    final CopyQueries copies;
    final EdgeStateQueries edgeStates;
    final ReportBuilder reports;
    final PreviousPolicies previousPolicies;
    final UndoIndex undos;
    final Ticker ticker;
    final RevisionDrafter drafter;
    final StoredRolloutIndex storedRollouts;
    final RevisionResolver resolver;

    private final WriteFreeze writeFreeze;
    private final Clock clock;

    public RolloutContext(
            HubCache hub,
            ReportBuilder reports,
            PreviousPolicies previousPolicies,
            WriteFreeze writeFreeze,
            UndoIndex undos,
            Ticker ticker,
            Clock clock) {
        this.hub = hub;
        this.placements = reports.placements();
        this.copies = reports.copies();
        this.edgeStates = reports.edgeStates();
        this.reports = reports;
        this.previousPolicies = previousPolicies;
        this.writeFreeze = writeFreeze;
        this.undos = undos;
        this.ticker = ticker;
        this.clock = clock;
        this.drafter = new RevisionDrafter(placements);
        this.storedRollouts = new StoredRolloutIndex(hub);
        this.resolver = new RevisionResolver(placements, edgeStates, drafter);
    }

    /** The time of day, to the precision that a rollout record stores. */
    Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }

    /** Why none of a policy's copies may be changed on an edge, whatever the rollout says. */
    Optional<String> pause(Policy policy, String edge) {
        if (policy.syncOptions().isSuspended()) {
            return Optional.of("the policy is suspended");
        }
        return hub.isSuspended(edge) ? Optional.of("the edge is suspended") : writeFreeze.reason(edge);
    }

    /** Whether an edge is known to hold no copy that is the policy's alone, Namespaces, CRDs and hooks aside. */
    boolean isEmptyOf(Policy policy, String edge) {
        EdgeState state = edgeStates.get(edge);
        return state.isOpen()
                && state.isFullyListed()
                && !copies.anyOn(
                        edge,
                        (object, copy) -> copy.observed() != null
                                && !object.isContainer()
                                && previousPolicies.wanted(policy, new CopyKey(edge, object), copy)
                                && !HookAnnotations.isHook(
                                        copy.observed().provenance().metadata())
                                && !isSentByAnother(policy, edge, copy.source()));
    }

    private boolean isSentByAnother(Policy policy, String edge, ObjectKey source) {
        return placements.policyMatches().of(source).matching().stream()
                .anyMatch(other -> !other.key().equals(policy.key())
                        && placements.decision(other).edges().contains(edge));
    }

    /** Whether a copy is of a hook that the hub no longer has. Such a copy is withdrawn without waiting for a wave. */
    boolean isDeletedHook(CopyState copy) {
        ObservedCopy observed = copy.observed();
        return observed != null
                && HookAnnotations.isHook(observed.provenance().metadata())
                && hub.get(copy.source()).filter(object -> !object.isDeleting()).isEmpty();
    }
}
