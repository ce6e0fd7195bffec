package dev.drover.safety;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.gate.Gate;
import dev.drover.placement.CachedSchedulingContext;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.TeamEvictions;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SchedulingContext;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.CopyState.Desire;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubCache;
import dev.drover.state.JobRunIndex;
import dev.drover.state.UndoIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The gate that holds each deletion until a grace period has passed and a fresh read of the hub has confirmed it. */
public record DeletionConfirmationGate(
        HubCache hubCache,
        PlacementIndex placements,
        CopyIndex copies,
        EdgeStateQueries edgeStates,
        JobRunIndex jobRuns,
        UndoIndex undos,
        TeamEvictions evictions,
        Ticker ticker)
        implements Gate {
    /** Long enough to replace a policy in one {@code kubectl apply}. */
    public static final Duration GRACE = Duration.ofSeconds(2);

    /** A removal that is tried again later than this is confirmed again. */
    private static final Duration VALIDITY = Duration.ofSeconds(20);

    /** A copy whose grace has passed. Its verdict tells this period of being unwanted from any later one. */
    public record Due(CopyKey key, ObjectKey source, Desire.Unwanted verdict) {}

    /** The copies that a fresh view of the hub does not want either, and whether that view wants any of the others. */
    record Confirmation(List<Due> confirmed, boolean isAnyWanted) {}

    @Override
    public Role role() {
        return Role.CONFIRM;
    }

    @Override
    public DesiredState pass(CopyKey key, DesiredState desired) {
        Optional<CopyState> copy = copies.get(key);
        boolean isHeld = desired instanceof DesiredState.Remove && copy.stream().noneMatch(this::isPermitted);
        return isHeld ? new DesiredState.Keep(copy.map(CopyState::problem).orElse(null)) : desired;
    }

    private boolean isPermitted(CopyState copy) {
        return copy.desire() instanceof Desire.Unwanted unwanted
                && unwanted.permit().stream().anyMatch(time -> !ticker.hasPassed(VALIDITY, time));
    }

    /** Whether a reachable edge holds an unwanted copy that has no permit. A mailbox is always reachable. */
    boolean needsPermit(CopyKey key) {
        String edge = key.edge();
        return (edgeStates.get(edge).isOpen() || hubCache.transport(edge).hasAgent())
                && copies.matches(key, copy -> copy.isUnwanted() && copy.observed() != null && !isPermitted(copy));
    }

    List<Due> due(Collection<CopyKey> keys) {
        List<Due> due = new ArrayList<>();
        for (CopyKey key : keys) {
            copies.get(key).ifPresent(copy -> {
                if (copy.desire() instanceof Desire.Unwanted unwanted && ticker.hasPassed(GRACE, unwanted.since())) {
                    due.add(new Due(key, copy.source(), unwanted));
                }
            });
        }
        return due;
    }

    /** Computes the copies' verdicts again on a fresh view of the hub, with each policy's edges chosen anew. */
    Confirmation confirm(List<Due> due, HubCache freshHub) {
        PlacementIndex fresh = new PlacementIndex(freshHub, copies);
        Stream<Policy> concerned = due.stream().map(Due::source).flatMap(fresh::policiesConcerning);
        Stream.concat(concerned, freshHub.policiesWithDependencies().stream())
                .map(Policy::key)
                .distinct()
                .forEach(policy -> chooseAgain(fresh, policy));
        List<Due> confirmed = new ArrayList<>();
        boolean isAnyWanted = false;
        for (Due each : due) {
            PlacementVerdict verdict = evictions.verdictIn(fresh, each.key(), each.source());
            if (verdict instanceof PlacementVerdict.Unwanted || undos.overrules(verdict)) {
                confirmed.add(each);
            } else if (verdict instanceof PlacementVerdict.Wanted) {
                isAnyWanted = true;
            } else if (verdict instanceof PlacementVerdict.Unknown unknown && unknown.problem() != null) {
                deny(each, unknown.problem());
            }
        }
        return new Confirmation(confirmed, isAnyWanted);
    }

    public void grant(Due due) {
        copies.grantDeletion(due.key(), due.verdict(), ticker.nanos());
    }

    /** Records why a copy got no permit, for its status. */
    void deny(Due due, Problem problem) {
        copies.denyDeletion(due.key(), due.verdict(), problem);
    }

    /** A policy that the cache has not caught up with is left waiting, so the verdicts on its copies are unknown. */
    private void chooseAgain(PlacementIndex fresh, ObjectKey key) {
        HubObject object = fresh.hub().get(key).orElseThrow();
        Policy policy = Objects.requireNonNull(fresh.hub().policies().get(key));
        if (hubCache.get(key).map(HubObject::revision).equals(Optional.of(object.revision()))) {
            Set<String> saved = PlacementDecision.savedIn(object);
            SchedulingContext scheduling =
                    new CachedSchedulingContext(placements, copies, edgeStates, jobRuns, policy, fresh.hub(), saved);
            fresh.commit(policy, policy.choose(scheduling));
        }
    }
}
