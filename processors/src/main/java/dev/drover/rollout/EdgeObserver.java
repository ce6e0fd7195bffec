package dev.drover.rollout;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.rollout.rules.WaveMember.State;
import dev.drover.spi.RolloutProgress;
import dev.drover.spi.RolloutStrategy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Tells the state of each edge of one policy's rollout, and remembers across reconciles how long each has been ready.
 * Only the {@link RolloutReconciler} calls it, under its lock.
 */
final class EdgeObserver {
    /**
     * One edge, as measured against a revision.
     *
     * @param hasJustReturned whether the edge can be changed again after an outage or a suspension, or has reported for
     *     the first time since the start and lacks the change
     * @param hasSoaked whether the edge has been ready for the soak with the copies that it has, in whichever version
     * @param soakStart when the edge became ready, if it is soaking
     */
    record Observation(
            EdgeClusterSpec edge,
            State state,
            EdgeSummary summary,
            boolean isDeparting,
            boolean hasJustReturned,
            boolean hasSoaked,
            Optional<Instant> soakStart) {
        String name() {
            return edge.name();
        }
    }

    private final RolloutContext context;
    private final Optional<RolloutProgress> saved;
    private final SoakTimers soaks;
    private final Set<String> reported = new HashSet<>();
    private final Set<String> away = new HashSet<>();
    private boolean haveAllReported;

    /** The saved progress tells how long edges had soaked. */
    EdgeObserver(RolloutContext context, Optional<RolloutProgress> saved) {
        this.context = context;
        this.saved = saved;
        this.soaks = new SoakTimers(context.ticker, context::now);
    }

    /** Until every edge has reported, each cause and figure would only say that Drover has just started. */
    boolean haveAllReported() {
        return haveAllReported;
    }

    List<Observation> observe(
            RolloutStrategy rollout, EdgeRolloutProgress perEdge, Function<String, EdgeSummary> measure) {
        List<Observation> observations = new ArrayList<>();
        for (EdgeClusterSpec edge : context.hub.edges()) {
            boolean isDeparting = !perEdge.snapshot().edges().contains(edge.name());
            if (!isDeparting || isStillDeparting(edge, measure)) {
                observations.add(observe(edge, rollout, perEdge, measure.apply(edge.name()), isDeparting));
            }
        }
        Set<String> names = observations.stream().map(Observation::name).collect(Collectors.toSet());
        soaks.retain(names);
        away.retainAll(names);
        haveAllReported |= names.stream().allMatch(edge -> reported.contains(edge) || context.edgeStates.isDown(edge));
        return observations;
    }

    /**
     * A drain does not wait for its wave, and no wave waits for an edge that is down. An edge that was waited for
     * before a restart may still hold copies, until it has reported.
     */
    private boolean isStillDeparting(EdgeClusterSpec edge, Function<String, EdgeSummary> measure) {
        String name = edge.name();
        boolean wasAwaited = saved.filter(progress -> progress.waitsFor(name)).isPresent();
        boolean mayHoldCopies = wasAwaited && !reported.contains(name);
        return !edge.isDraining()
                && !context.edgeStates.isDown(name)
                && (mayHoldCopies || !measure.apply(name).isCurrent());
    }

    private Observation observe(
            EdgeClusterSpec edge,
            RolloutStrategy rollout,
            EdgeRolloutProgress perEdge,
            EdgeSummary summary,
            boolean isDeparting) {
        String name = edge.name();
        boolean isDown = context.edgeStates.isDown(name);
        if (isDown || summary.isUnready()) {
            soaks.stop(name);
        }
        // What an edge reported before it stopped answering opens no wave.
        boolean isOpen = context.edgeStates.get(name).isOpen();
        boolean isKnown = isOpen && summary.isKnown();
        boolean isFirstReport = isKnown && reported.add(name);
        boolean isAway =
                isDown || context.pause(perEdge.snapshot().policy(), name).isPresent();
        if (isAway) {
            away.add(name);
        }
        boolean hasJustReturned = (isOpen && !isAway && away.remove(name)) || (isFirstReport && !summary.isCurrent());
        State state;
        boolean hasSoaked = false;
        if (edge.isSuspended() || isDown) {
            state = edge.isSuspended() ? State.SUSPENDED : State.UNREACHABLE;
        } else if (!isKnown) {
            state = reported.contains(name) ? State.UNKNOWN : State.NOT_REPORTED;
        } else {
            if (isFirstReport && summary.isReady()) {
                savedSoakStart(edge, rollout, perEdge, summary)
                        .ifPresent(start -> soaks.resume(name, summary.content(), start));
            }
            // An edge that is held back soaks with what it has, so it has passed at once if the change is taken back.
            hasSoaked = !summary.isUnready() && soaks.hasSoaked(name, summary.content(), rollout.soak());
            state = stateOf(summary, hasSoaked);
        }
        Optional<Instant> soakStart = state == State.SOAKING ? soaks.start(name) : Optional.empty();
        return new Observation(edge, state, summary, isDeparting, hasJustReturned, hasSoaked, soakStart);
    }

    /** The state of an edge that answers, and whose copies show how far it has come. */
    static State stateOf(EdgeSummary summary, boolean hasSoaked) {
        if (!summary.isCurrent()) {
            return summary.hasProblem() ? State.STUCK : State.BEHIND;
        }
        if (summary.isUnready()) {
            return State.NOT_READY;
        }
        return hasSoaked ? State.PASSED : State.SOAKING;
    }

    /** When an edge's soak began, if the saved progress is for the very copies that the edge holds now. */
    private Optional<Instant> savedSoakStart(
            EdgeClusterSpec edge, RolloutStrategy rollout, EdgeRolloutProgress perEdge, EdgeSummary summary) {
        String name = edge.name();
        RolloutProgress progress = saved.orElse(null);
        if (progress == null
                || !progress.inputHash().equals(perEdge.snapshot().hash())
                || summary.hubCounter() > progress.hubCounter().orElse(Long.MAX_VALUE)) {
            return Optional.empty();
        }
        Instant start = progress.soakingSince().get(name);
        if (start == null) {
            return progress.hasPassed(name, rollout.waveOf(edge)) ? Optional.of(Instant.EPOCH) : Optional.empty();
        }
        // A copy may have failed and recovered while Drover was not running.
        Instant transition = perEdge.lastTransition(name);
        return Optional.of(transition.isAfter(start) ? transition : start);
    }
}
