package dev.drover.rollout;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Ticker;
import dev.drover.rollout.EdgeRolloutProgress.EdgeSummary;
import dev.drover.rollout.RolloutAdmissions.Admission;
import dev.drover.rollout.rules.WavePlanner;
import dev.drover.rollout.rules.WavePlanner.Member;
import dev.drover.rollout.rules.WavePlanner.State;
import dev.drover.spi.RolloutStrategy;
import dev.drover.spi.RolloutStrategy.Progress;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one policy's rollout across reconciles: how long each edge has been ready, and which edges have a {@code
 * maxInFlight} slot. Only the {@link RolloutReconciler} calls it, under its lock.
 */
final class RolloutTracker {
    /** The admission of each edge that has one, and the progress once every edge has reported. */
    record Plan(Map<String, Admission> admissions, @Nullable Progress progress, boolean isIdle) {}

    private final HubQueries hub;
    private final EdgeStateQueries edgeStates;
    private final Optional<Progress> saved;
    private final SoakTimers soaks;
    private final ReplicaCoverage coverage;
    private final Set<String> reported = new HashSet<>();
    private Set<String> slots;
    private boolean haveAllReported;

    /** The saved progress tells how long edges had soaked, and which had a slot. All else is read from their copies. */
    RolloutTracker(
            HubQueries hub,
            EdgeStateQueries edgeStates,
            Ticker ticker,
            ReplicaCoverage coverage,
            Optional<Progress> saved) {
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.saved = saved;
        this.soaks = new SoakTimers(ticker);
        this.coverage = coverage;
        this.slots = Set.copyOf(saved.map(Progress::inFlight).orElse(List.of()));
    }

    List<Member> observeEdges(RolloutStrategy rollout, EdgeRolloutProgress perEdge) {
        List<Member> members = new ArrayList<>();
        for (EdgeClusterSpec edge : hub.edges()) {
            boolean isDeparting = !perEdge.snapshot().edges().contains(edge.name());
            if (!isDeparting || isStillDeparting(edge, perEdge)) {
                State state = state(edge, rollout, perEdge);
                EdgeSummary summary = perEdge.of(edge.name());
                // An edge that is not ready, or has part of the change, may have had a slot that was never saved.
                long rank = summary.behind() + (summary.isUnready() ? 0L : Integer.MAX_VALUE);
                boolean hasSlot = slots.contains(edge.name());
                members.add(new Member(edge.name(), rollout.waveOf(edge), state, hasSlot, isDeparting, rank));
            }
        }
        soaks.retain(members.stream().map(Member::edge).collect(Collectors.toSet()));
        return members;
    }

    /**
     * A drain does not wait for its wave, and no wave waits for an edge that is down. An edge that was waited for
     * before a restart may still hold copies, until it has reported.
     */
    private boolean isStillDeparting(EdgeClusterSpec edge, EdgeRolloutProgress perEdge) {
        String name = edge.name();
        boolean wasAwaited = saved.map(Progress::waitingFor).orElse(List.of()).contains(name);
        boolean mayHoldCopies = wasAwaited && !reported.contains(name);
        return !edge.isDraining()
                && !edgeStates.isDown(name)
                && (mayHoldCopies || !perEdge.of(name).isCurrent());
    }

    private State state(EdgeClusterSpec edge, RolloutStrategy rollout, EdgeRolloutProgress perEdge) {
        String name = edge.name();
        EdgeSummary summary = perEdge.of(name);
        boolean isDown = edgeStates.isDown(name);
        if (isDown || summary.isUnready()) {
            soaks.stop(name);
        }
        // What an edge reported before it stopped answering opens no wave.
        boolean isKnown = edgeStates.get(name).isOpen() && (summary.behind() > 0 || !summary.isInProgress());
        boolean isFirstReport = isKnown && reported.add(name);
        if (edge.isSuspended() || isDown) {
            return edge.isSuspended() ? State.SUSPENDED : State.UNREACHABLE;
        }
        if (!isKnown) {
            return reported.contains(name) ? State.UNKNOWN : State.NOT_REPORTED;
        }
        if (isFirstReport && summary.isReady()) {
            savedSoakStart(edge, rollout, perEdge).ifPresent(start -> soaks.resume(name, summary.content(), start));
        }
        // An edge that is held back soaks with what it has, so it has passed at once if the change is taken back.
        boolean hasSoaked = !summary.isUnready() && soaks.hasSoaked(name, summary.content(), rollout.soak());
        if (!summary.isCurrent()) {
            return State.BEHIND;
        }
        return hasSoaked ? State.PASSED : State.SOAKING;
    }

    /** When an edge's soak began, if the saved progress is for the very copies that the edge holds now. */
    private Optional<Instant> savedSoakStart(
            EdgeClusterSpec edge, RolloutStrategy rollout, EdgeRolloutProgress perEdge) {
        String name = edge.name();
        Progress progress = saved.orElse(null);
        if (progress == null
                || !progress.revision().equals(perEdge.snapshot().hash())
                || perEdge.of(name).hubCounter() > progress.hubCounter().orElse(Long.MAX_VALUE)) {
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

    Plan plan(RolloutStrategy rollout, EdgeRolloutProgress perEdge, List<Member> members) {
        RolloutSnapshot snapshot = perEdge.snapshot();
        coverage.observe(snapshot);
        WavePlanner.WavePlan wavePlan = WavePlanner.plan(
                rollout, snapshot.policy().tolerance(), members, wave -> coverage.untried(snapshot, members, wave));
        Set<String> holders = new TreeSet<>(wavePlan.admitted());
        members.stream().filter(Member::keepsSlot).forEach(member -> holders.add(member.edge()));
        slots = holders;
        Map<String, Admission> admissions = new HashMap<>();
        wavePlan.admitted().forEach(edge -> admissions.put(edge, new Admission(snapshot, "")));
        // Until every edge has reported, each cause and figure would only say that Drover has just started.
        haveAllReported |=
                members.stream().map(Member::edge).allMatch(edge -> reported.contains(edge) || edgeStates.isDown(edge));
        if (!haveAllReported) {
            return new Plan(admissions, null, false);
        }
        wavePlan.causes().forEach((edge, cause) -> admissions.put(edge, Admission.waiting(cause)));
        Stream<EdgeSummary> summaries = snapshot.edges().stream().map(perEdge::of);
        Progress progress = new Progress(
                snapshot.hash(),
                wavePlan.wave(),
                wavePlan.waves(),
                (int) summaries.filter(EdgeSummary::isCurrent).count(),
                wavePlan.waitingFor(),
                rollout.maxInFlight().isPresent() ? List.copyOf(holders) : List.of(),
                soakingSince(members),
                rollout.soak().isZero() ? OptionalLong.empty() : OptionalLong.of(hubCounter(members, perEdge)));
        return new Plan(admissions, progress, wavePlan.waitingFor().isEmpty());
    }

    private Map<String, Instant> soakingSince(List<Member> members) {
        Map<String, Instant> starts = new HashMap<>();
        members.stream()
                .filter(member -> member.is(State.SOAKING))
                .forEach(member -> soaks.start(member.edge()).ifPresent(start -> starts.put(member.edge(), start)));
        return starts;
    }

    private static long hubCounter(List<Member> members, EdgeRolloutProgress perEdge) {
        return members.stream()
                .filter(member -> member.is(State.SOAKING) || member.is(State.PASSED))
                .mapToLong(member -> perEdge.of(member.edge()).hubCounter())
                .max()
                .orElse(0);
    }
}
