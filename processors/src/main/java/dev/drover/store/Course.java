package dev.drover.store;

import dev.drover.model.Edge;
import dev.drover.model.Rollout;
import dev.drover.plan.Waves;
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
final class Course {
    /** The turn of each edge that has one, and the progress once every edge has been heard from. */
    record Review(Map<String, Turns.Turn> turns, Rollout.@Nullable Progress progress, boolean isAtRest) {}

    private final Store store;
    private final Optional<Rollout.Progress> saved;
    private final SoakTimers soaks;
    private final ReplicaCoverage coverage;
    private final Set<String> heard = new HashSet<>();
    private Set<String> slots;
    private boolean hasBegun;

    /** The saved progress tells how long edges had soaked, and which had a slot. Where they stand is read from them. */
    Course(Store store, Optional<Rollout.Progress> saved) {
        this.store = store;
        this.saved = saved;
        this.soaks = new SoakTimers(store.ticker());
        this.coverage = new ReplicaCoverage(store);
        this.slots = Set.copyOf(saved.map(Rollout.Progress::inFlight).orElse(List.of()));
    }

    List<Waves.Member> muster(Rollout rollout, Standings standings) {
        List<Waves.Member> members = new ArrayList<>();
        for (Edge edge : store.hub().edges()) {
            boolean isDeparting = !standings.revision().edges().contains(edge.name());
            if (!isDeparting || isStillDeparting(edge, standings)) {
                Waves.State state = state(edge, rollout, standings);
                Standings.Standing standing = standings.of(edge.name());
                // An edge that ails, or has part of the change, may have had a slot that was never saved.
                long rank = standing.behind() + (standing.isAiling() ? 0L : Integer.MAX_VALUE);
                members.add(new Waves.Member(
                        edge.name(), rollout.waveOf(edge), state, slots.contains(edge.name()), isDeparting, rank));
            }
        }
        soaks.retain(members.stream().map(Waves.Member::edge).collect(Collectors.toSet()));
        return members;
    }

    /**
     * A drain does not wait for its wave, and no wave waits for an edge that has been given up. An edge that was waited
     * for before a restart may still hold copies until it has been heard from.
     */
    private boolean isStillDeparting(Edge edge, Standings standings) {
        String name = edge.name();
        boolean mayBe = !heard.contains(name)
                && saved.filter(progress -> progress.waitingFor().contains(name))
                        .isPresent();
        return !edge.isDraining()
                && !store.edges().isDown(name)
                && (mayBe || !standings.of(name).isCurrent());
    }

    private Waves.State state(Edge edge, Rollout rollout, Standings standings) {
        String name = edge.name();
        Standings.Standing standing = standings.of(name);
        boolean isDown = store.edges().isDown(name);
        if (isDown || standing.isAiling()) {
            soaks.stop(name);
        }
        // What an edge said before it fell silent opens no wave.
        boolean isKnown = store.edges().get(name).isOpen() && (standing.behind() > 0 || !standing.isInMotion());
        boolean isFirstWord = isKnown && heard.add(name);
        if (edge.isSuspended() || isDown) {
            return edge.isSuspended() ? Waves.State.SUSPENDED : Waves.State.UNREACHABLE;
        }
        if (!isKnown) {
            return heard.contains(name) ? Waves.State.UNSETTLED : Waves.State.UNHEARD;
        }
        if (isFirstWord && standing.isCurrent() && !standing.isAiling()) {
            savedSoakStart(edge, rollout, standings).ifPresent(start -> soaks.resume(name, standing.content(), start));
        }
        // An edge that is held back soaks with what it has, so it has passed at once if the change is taken back.
        boolean hasSoaked = !standing.isAiling() && soaks.hasSoaked(name, standing.content(), rollout.soak());
        if (!standing.isCurrent()) {
            return Waves.State.BEHIND;
        }
        return hasSoaked ? Waves.State.PASSED : Waves.State.TRYING;
    }

    /** When an edge's soak began, if the saved progress is for the very copies that the edge holds now. */
    private Optional<Instant> savedSoakStart(Edge edge, Rollout rollout, Standings standings) {
        String name = edge.name();
        Rollout.Progress progress = saved.orElse(null);
        if (progress == null
                || !progress.revision().equals(standings.revision().hash())
                || standings.of(name).hubCounter() > progress.hubCounter().orElse(Long.MAX_VALUE)) {
            return Optional.empty();
        }
        Instant start = progress.soakingSince().get(name);
        if (start == null) {
            return progress.hasPassed(name, rollout.waveOf(edge)) ? Optional.of(Instant.EPOCH) : Optional.empty();
        }
        // A copy may have failed and recovered while Drover was not running.
        Instant transition = standings.lastTransition(name);
        return Optional.of(transition.isAfter(start) ? transition : start);
    }

    Review review(Rollout rollout, Standings standings, List<Waves.Member> members) {
        Revision revision = standings.revision();
        coverage.observe(revision);
        Waves.Ruling ruling = Waves.rule(
                rollout, revision.policy().tolerance(), members, wave -> coverage.untried(revision, members, wave));
        Set<String> holders = new TreeSet<>(ruling.open());
        members.stream().filter(Waves.Member::keepsSlot).forEach(member -> holders.add(member.edge()));
        slots = holders;
        Map<String, Turns.Turn> turns = new HashMap<>();
        ruling.open().forEach(edge -> turns.put(edge, new Turns.Turn(revision, "")));
        // Until then, each cause and figure would only be that Drover has just started.
        hasBegun |= members.stream()
                .map(Waves.Member::edge)
                .allMatch(edge -> heard.contains(edge) || store.edges().isDown(edge));
        if (!hasBegun) {
            return new Review(turns, null, false);
        }
        ruling.causes().forEach((edge, cause) -> turns.put(edge, Turns.Turn.after(cause)));
        Rollout.Progress progress = new Rollout.Progress(
                revision.hash(),
                ruling.wave(),
                ruling.waves(),
                (int) revision.edges().stream()
                        .filter(edge -> standings.of(edge).isCurrent())
                        .count(),
                ruling.waitingFor(),
                rollout.maxInFlight().isPresent() ? List.copyOf(holders) : List.of(),
                soakingSince(members),
                rollout.soak().isZero() ? OptionalLong.empty() : OptionalLong.of(hubCounter(members, standings)));
        return new Review(turns, progress, ruling.waitingFor().isEmpty());
    }

    private Map<String, Instant> soakingSince(List<Waves.Member> members) {
        Map<String, Instant> starts = new HashMap<>();
        members.stream()
                .filter(member -> member.state() == Waves.State.TRYING)
                .forEach(member -> soaks.start(member.edge()).ifPresent(start -> starts.put(member.edge(), start)));
        return starts;
    }

    private static long hubCounter(List<Waves.Member> members, Standings standings) {
        return members.stream()
                .filter(member -> member.state() == Waves.State.TRYING || member.state() == Waves.State.PASSED)
                .mapToLong(member -> standings.of(member.edge()).hubCounter())
                .max()
                .orElse(0);
    }
}
