package dev.drover.store;

import dev.drover.model.Edge;
import dev.drover.model.Rollout;
import dev.drover.plan.Waves;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows one policy's rollout: how long each edge has been ready, and which have a slot. It is for one thread. */
final class Course {
    /** An edge has been ready with this content since a reading of the ticker. */
    private record Soak(long content, long since) {}

    /** The turn of each edge that has one, and the progress once every edge has been heard from. */
    record Review(Map<String, Turns.Turn> turns, Rollout.@Nullable Progress progress, boolean isAtRest) {}

    private final Store store;
    private final Optional<Rollout.Progress> saved;
    private final Map<String, Soak> soaks = new HashMap<>();
    private final Set<String> heard = new HashSet<>();
    private Set<String> slots = Set.of();
    private boolean hasBegun;

    /** The saved progress tells which edges had soaked before the start. That they still stand so is read from them. */
    Course(Store store, Optional<Rollout.Progress> saved) {
        this.store = store;
        this.saved = saved;
    }

    List<Waves.Member> muster(Rollout rollout, Standings standings) {
        List<Waves.Member> members = new ArrayList<>();
        for (Edge edge : store.hub().edges()) {
            boolean isDeparting = !standings.revision().edges().contains(edge.name());
            if (!isDeparting || isStillDeparting(edge, standings)) {
                Waves.State state = state(edge, rollout, standings);
                Standings.Standing standing = standings.of(edge.name());
                // After a start, an edge that ails, or has part of the change, is the one that was in flight.
                long rank = standing.behind() + (standing.isAiling() ? 0L : Integer.MAX_VALUE);
                members.add(new Waves.Member(
                        edge.name(), rollout.waveOf(edge), state, slots.contains(edge.name()), isDeparting, rank));
            }
        }
        soaks.keySet().retainAll(members.stream().map(Waves.Member::edge).collect(Collectors.toSet()));
        return members;
    }

    /** A drain does not wait for its wave, and no wave waits for an edge that has been given up. */
    private boolean isStillDeparting(Edge edge, Standings standings) {
        return !edge.isDraining()
                && !store.edges().isDown(edge.name())
                && !standings.of(edge.name()).isCurrent();
    }

    private Waves.State state(Edge edge, Rollout rollout, Standings standings) {
        String name = edge.name();
        Standings.Standing standing = standings.of(name);
        boolean isDown = store.edges().isDown(name);
        if (isDown || standing.isAiling()) {
            soaks.remove(name);
        }
        if (edge.isSuspended() || isDown) {
            return edge.isSuspended() ? Waves.State.SUSPENDED : Waves.State.UNREACHABLE;
        }
        // What an edge said before it fell silent opens no wave.
        if (!store.edges().get(name).isOpen() || (standing.behind() == 0 && standing.isInMotion())) {
            return heard.contains(name) ? Waves.State.UNSETTLED : Waves.State.UNHEARD;
        }
        boolean hadPassed = heard.add(name)
                && saved.filter(progress ->
                                progress.revision().equals(standings.revision().hash())
                                        && progress.hasPassed(name, rollout.waveOf(edge)))
                        .isPresent();
        boolean hasSoaked =
                !standing.isAiling() && soak(name, standing, rollout.soak(), hadPassed && standing.isCurrent());
        if (!standing.isCurrent()) {
            return Waves.State.BEHIND;
        }
        return hasSoaked ? Waves.State.PASSED : Waves.State.TRYING;
    }

    /** An edge that is held back soaks with what it has, so it has passed at once if the change is taken back. */
    private boolean soak(String edge, Standings.Standing standing, Duration span, boolean hadPassed) {
        Soak soak = soaks.get(edge);
        if (soak == null || soak.content() != standing.content()) {
            soak = new Soak(standing.content(), store.ticker().nanos() - (hadPassed ? span.toNanos() : 0));
            soaks.put(edge, soak);
        }
        return store.ticker().hasPassed(span, soak.since());
    }

    Review review(Rollout rollout, Standings standings, List<Waves.Member> members, Turns before) {
        Revision revision = standings.revision();
        Waves.Ruling ruling = Waves.rule(rollout, revision.policy().tolerance(), members);
        Map<String, Turns.Turn> turns = new HashMap<>();
        Set<String> holders = new HashSet<>(ruling.open());
        int updated = 0;
        for (Waves.Member member : members) {
            String edge = member.edge();
            Turns.Turn permit = new Turns.Turn(revision, "");
            // A policy's objects move together, so an edge finishes the change that it has begun.
            boolean isFinishing = member.keepsSlot()
                    && member.state() != Waves.State.TRYING
                    && before.of(edge).equals(permit);
            Optional.ofNullable(ruling.causes().get(edge)).ifPresent(cause -> turns.put(edge, Turns.Turn.after(cause)));
            if (isFinishing || ruling.open().contains(edge)) {
                turns.put(edge, permit);
            }
            if (member.keepsSlot()) {
                holders.add(edge);
            }
            updated += !member.isDeparting() && standings.of(edge).isCurrent() ? 1 : 0;
        }
        slots = holders;
        hasBegun |= members.stream().noneMatch(member -> member.state() == Waves.State.UNHEARD);
        return new Review(
                turns,
                hasBegun
                        ? new Rollout.Progress(
                                revision.hash(), ruling.wave(), ruling.waves(), updated, ruling.waitingFor())
                        : null,
                ruling.waitingFor().isEmpty());
    }
}
