package dev.drover.rollout;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.rollout.rules.WavePlanner;
import dev.drover.spi.RolloutStrategy;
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
import org.jspecify.annotations.Nullable;

/** Follows one policy's rollout: how long each edge has been ready, and which have a slot. It is for one thread. */
final class RolloutTracker {
    /** The turn of each edge that has one, and the progress once every edge has been heard from. */
    record Review(
            Map<String, RolloutAdmissions.Turn> turns, RolloutStrategy.@Nullable Progress progress, boolean isAtRest) {}

    private final HubQueries hub;
    private final EdgeStateQueries edgeStates;
    private final Optional<RolloutStrategy.Progress> saved;
    private final SoakTimers soaks;
    private final ReplicaCoverage coverage;
    private final Set<String> heard = new HashSet<>();
    private Set<String> slots;
    private boolean hasBegun;

    /** The saved progress tells how long edges had soaked, and which had a slot. Where they stand is read from them. */
    RolloutTracker(
            HubQueries hub,
            EdgeStateQueries edgeStates,
            SoakTimers soaks,
            ReplicaCoverage coverage,
            Optional<RolloutStrategy.Progress> saved) {
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.saved = saved;
        this.soaks = soaks;
        this.coverage = coverage;
        this.slots = Set.copyOf(saved.map(RolloutStrategy.Progress::inFlight).orElse(List.of()));
    }

    List<WavePlanner.Member> muster(RolloutStrategy rollout, EdgeRolloutProgress edgeProgress) {
        List<WavePlanner.Member> members = new ArrayList<>();
        for (EdgeClusterSpec edge : hub.edges()) {
            boolean isDeparting = !edgeProgress.revision().edges().contains(edge.name());
            if (!isDeparting || isStillDeparting(edge, edgeProgress)) {
                WavePlanner.State state = state(edge, rollout, edgeProgress);
                EdgeRolloutProgress.Standing standing = edgeProgress.of(edge.name());
                // An edge that ails, or has part of the change, may have had a slot that was never saved.
                long rank = standing.behind() + (standing.isAiling() ? 0L : Integer.MAX_VALUE);
                members.add(new WavePlanner.Member(
                        edge.name(), rollout.waveOf(edge), state, slots.contains(edge.name()), isDeparting, rank));
            }
        }
        soaks.retain(members.stream().map(WavePlanner.Member::edge).collect(Collectors.toSet()));
        return members;
    }

    /**
     * A drain does not wait for its wave, and no wave waits for an edge that has been given up. An edge that was waited
     * for before a restart may still hold copies until it has been heard from.
     */
    private boolean isStillDeparting(EdgeClusterSpec edge, EdgeRolloutProgress edgeProgress) {
        String name = edge.name();
        boolean mayBe = !heard.contains(name)
                && saved.filter(progress -> progress.waitingFor().contains(name))
                        .isPresent();
        return !edge.isDraining()
                && !edgeStates.isDown(name)
                && (mayBe || !edgeProgress.of(name).isCurrent());
    }

    private WavePlanner.State state(EdgeClusterSpec edge, RolloutStrategy rollout, EdgeRolloutProgress edgeProgress) {
        String name = edge.name();
        EdgeRolloutProgress.Standing standing = edgeProgress.of(name);
        boolean isDown = edgeStates.isDown(name);
        if (isDown || standing.isAiling()) {
            soaks.stop(name);
        }
        // What an edge said before it fell silent opens no wave.
        boolean isKnown = edgeStates.get(name).isOpen() && (standing.behind() > 0 || !standing.isInMotion());
        boolean isFirstWord = isKnown && heard.add(name);
        if (edge.isSuspended() || isDown) {
            return edge.isSuspended() ? WavePlanner.State.SUSPENDED : WavePlanner.State.UNREACHABLE;
        }
        if (!isKnown) {
            return heard.contains(name) ? WavePlanner.State.UNSETTLED : WavePlanner.State.UNHEARD;
        }
        if (isFirstWord && standing.isCurrent() && !standing.isAiling()) {
            savedSoakStart(edge, rollout, edgeProgress)
                    .ifPresent(start -> soaks.resume(name, standing.content(), start));
        }
        // An edge that is held back soaks with what it has, so it has passed at once if the change is taken back.
        boolean hasSoaked = !standing.isAiling() && soaks.hasSoaked(name, standing.content(), rollout.soak());
        if (!standing.isCurrent()) {
            return WavePlanner.State.BEHIND;
        }
        return hasSoaked ? WavePlanner.State.PASSED : WavePlanner.State.TRYING;
    }

    /** When an edge's soak began, if the saved progress is for the very copies that the edge holds now. */
    private Optional<Instant> savedSoakStart(
            EdgeClusterSpec edge, RolloutStrategy rollout, EdgeRolloutProgress edgeProgress) {
        String name = edge.name();
        RolloutStrategy.Progress progress = saved.orElse(null);
        if (progress == null
                || !progress.revision().equals(edgeProgress.revision().hash())
                || edgeProgress.of(name).hubCounter() > progress.hubCounter().orElse(Long.MAX_VALUE)) {
            return Optional.empty();
        }
        Instant start = progress.soakingSince().get(name);
        if (start == null) {
            return progress.hasPassed(name, rollout.waveOf(edge)) ? Optional.of(Instant.EPOCH) : Optional.empty();
        }
        // A copy may have failed and recovered while Drover was not running.
        Instant transition = edgeProgress.lastTransition(name);
        return Optional.of(transition.isAfter(start) ? transition : start);
    }

    Review review(RolloutStrategy rollout, EdgeRolloutProgress edgeProgress, List<WavePlanner.Member> members) {
        RolloutSnapshot snapshot = edgeProgress.revision();
        coverage.observe(snapshot);
        WavePlanner.Ruling ruling = WavePlanner.rule(
                rollout, snapshot.policy().tolerance(), members, wave -> coverage.untried(snapshot, members, wave));
        Set<String> holders = new TreeSet<>(ruling.open());
        members.stream().filter(WavePlanner.Member::keepsSlot).forEach(member -> holders.add(member.edge()));
        slots = holders;
        Map<String, RolloutAdmissions.Turn> turns = new HashMap<>();
        ruling.open().forEach(edge -> turns.put(edge, new RolloutAdmissions.Turn(snapshot, "")));
        // Until then, each cause and figure would only be that Drover has just started.
        hasBegun |= members.stream()
                .map(WavePlanner.Member::edge)
                .allMatch(edge -> heard.contains(edge) || edgeStates.isDown(edge));
        if (!hasBegun) {
            return new Review(turns, null, false);
        }
        ruling.causes().forEach((edge, cause) -> turns.put(edge, RolloutAdmissions.Turn.after(cause)));
        RolloutStrategy.Progress progress = new RolloutStrategy.Progress(
                snapshot.hash(),
                ruling.wave(),
                ruling.waves(),
                (int) snapshot.edges().stream()
                        .filter(edge -> edgeProgress.of(edge).isCurrent())
                        .count(),
                ruling.waitingFor(),
                rollout.maxInFlight().isPresent() ? List.copyOf(holders) : List.of(),
                soakingSince(members),
                rollout.soak().isZero() ? OptionalLong.empty() : OptionalLong.of(hubCounter(members, edgeProgress)));
        return new Review(turns, progress, ruling.waitingFor().isEmpty());
    }

    private Map<String, Instant> soakingSince(List<WavePlanner.Member> members) {
        Map<String, Instant> starts = new HashMap<>();
        members.stream()
                .filter(member -> member.state() == WavePlanner.State.TRYING)
                .forEach(member -> soaks.start(member.edge()).ifPresent(start -> starts.put(member.edge(), start)));
        return starts;
    }

    private static long hubCounter(List<WavePlanner.Member> members, EdgeRolloutProgress edgeProgress) {
        return members.stream()
                .filter(member ->
                        member.state() == WavePlanner.State.TRYING || member.state() == WavePlanner.State.PASSED)
                .mapToLong(member -> edgeProgress.of(member.edge()).hubCounter())
                .max()
                .orElse(0);
    }
}
