package dev.drover.safety;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.gate.Gate;
import dev.drover.placement.PlacementIndex;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.DeletionBrakes;
import dev.drover.safety.rules.PendingDeletion;
import dev.drover.state.BrakeState;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The gate that holds a deletion while the {@link DeletionBrake} of its owner is engaged. It also shows the brakes
 * which copies wait to be deleted. Any thread may call it.
 */
public final class BrakeGate implements Gate {
    /** How long after a start the brake waits for every edge to answer, before it counts without them. */
    private static final Duration STARTUP_WAIT = Duration.ofSeconds(20);

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final BrakeState brakeState;
    private final Ticker ticker;
    private final PendingDeletionBuilder deletions;
    private final long startedAt;
    private final long startMillis;

    /** The copies that one brake holds share their problem, since there can be millions of them. */
    private volatile DesiredState.Keep lastHold = new DesiredState.Keep(null);

    public BrakeGate(
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            BrakeState brakeState,
            PendingDeletionBuilder deletions,
            Ticker ticker,
            Clock clock) {
        this.hub = placements.hub();
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.brakeState = brakeState;
        this.ticker = ticker;
        this.deletions = deletions;
        this.startedAt = ticker.nanos();
        this.startMillis = clock.millis();
    }

    /** The time of day, which does not jump while Drover runs. */
    long now() {
        return millis(ticker.nanos());
    }

    private long millis(long reading) {
        return startMillis + Duration.ofNanos(reading - startedAt).toMillis();
    }

    @Override
    public DesiredState pass(CopyKey key, DesiredState desired) {
        if (!(desired instanceof DesiredState.Remove) || !holds(key)) {
            return desired;
        }
        String owner = ownerOf(key);
        String cause = "the " + DeletionBrakes.nameOf(owner) + " holds its deletion: "
                + brakeState.get().cause(owner);
        DesiredState.Keep hold = new DesiredState.Keep(new Problem(ProblemReason.HELD, cause));
        DesiredState.Keep last = lastHold;
        if (hold.equals(last)) {
            return last;
        }
        lastHold = hold;
        return hold;
    }

    public boolean holds(CopyKey key) {
        return copies.matches(key, copy -> holds(key, copy));
    }

    private boolean holds(CopyKey key, CopyState copy) {
        DeletionBrake brake = brakeState.get().of(PendingDeletionBuilder.ownerOf(copy));
        if (!brake.isEngaged()) {
            return false;
        }
        long now = now();
        // An engaged brake holds every pending deletion, except those that a release on their edge has let go.
        if (!brake.released().hasEdge(key.edge())) {
            return deletions.isPending(key, copy, now);
        }
        return deletions
                .newBatch(this::millis, now)
                .build(key, copy)
                .filter(deletion -> brake.holds(deletion, now))
                .isPresent();
    }

    /** Whether it is too soon after the start to know all the deletions that are waiting. */
    boolean isWaitingForEdges() {
        return !isOff()
                && !ticker.hasPassed(STARTUP_WAIT, startedAt)
                && hub.edges().stream()
                        .anyMatch(edge -> edgeStates.get(edge.name()).health().is(EdgeHealth.State.UNHEARD));
    }

    /** The brakes after a check of the whole fleet. Each that is not engaged then has counted its owner's removals. */
    DeletionBrakes review(DeletionBrakes brakes, List<CopyKey> removals) {
        Set<String> due = new HashSet<>(brakes.engagedOwners());
        List<CopyKey> counted = isOff() ? List.of() : removals;
        counted.forEach(key -> due.add(ownerOf(key)));
        if (due.isEmpty()) {
            return brakes.withoutIdleTeams(now());
        }
        // The order of these two reads keeps held copies from being deleted. Were the unwanted copies read first, a
        // copy that went from unknown to unwanted in between would be missed by both, and a brake could let go.
        HeldVerdictChecker checker = new HeldVerdictChecker(placements, copies, edgeStates);
        Set<String> fullyKnown = due.stream()
                .filter(owner -> checker.isFullyKnown(owner, brakes.of(owner).held()))
                .collect(Collectors.toSet());
        Map<String, List<PendingDeletion>> unwanted = pendingByOwner(copies.unwanted(), due);
        Map<String, List<PendingDeletion>> removed = pendingByOwner(counted.stream(), due);

        DeletionBrake.Limits limits = brakeState.limits();
        Map<String, DeletionBrake> reviewed = new HashMap<>();
        for (String owner : due) {
            List<PendingDeletion> waiting = unwanted.getOrDefault(owner, List.of());
            DeletionBrake next = brakes.of(owner).review(waiting, fullyKnown.contains(owner), limits, now());
            List<PendingDeletion> made = removed.getOrDefault(owner, List.of());
            reviewed.put(
                    owner, next.isEngaged() ? next : next.after(made, now()).within(limits));
        }
        return brakes.with(reviewed).withoutIdleTeams(now());
    }

    /** The brakes after {@code drover release}, which lets go of all that any of them holds as of now. */
    DeletionBrakes release(DeletionBrakes brakes, long count) {
        Map<String, DeletionBrake> released =
                new HashMap<>(review(brakes, List.of()).byOwner());
        Map<String, List<PendingDeletion>> unwanted = pendingByOwner(copies.unwanted(), released.keySet());
        released.replaceAll((owner, brake) -> brake.release(unwanted.getOrDefault(owner, List.of()), now(), count));
        return new DeletionBrakes(released);
    }

    private boolean isOff() {
        return brakeState.limits().equals(DeletionBrake.Limits.OFF);
    }

    /** The edges that have an unwanted copy which the brake of one of these owners counts. */
    List<String> edgesWithUnwantedCopiesOf(Collection<String> owners) {
        return copies.unwanted()
                .filter(key -> owners.contains(ownerOf(key)))
                .map(CopyKey::edge)
                .distinct()
                .toList();
    }

    private String ownerOf(CopyKey key) {
        return copies.get(key).map(PendingDeletionBuilder::ownerOf).orElse(DeletionBrakes.ADMINS);
    }

    /** The deletions that wait among these copies, by the owner of the brake that counts them, for some owners. */
    private Map<String, List<PendingDeletion>> pendingByOwner(Stream<CopyKey> keys, Set<String> owners) {
        Map<String, List<PendingDeletion>> byOwner = new HashMap<>();
        PendingDeletionBuilder.Batch batch = deletions.newBatch(this::millis, now());
        keys.forEach(key -> copies.get(key).ifPresent(copy -> {
            String owner = PendingDeletionBuilder.ownerOf(copy);
            if (owners.contains(owner)) {
                batch.build(key, copy).ifPresent(byOwner.computeIfAbsent(owner, same -> new ArrayList<>())::add);
            }
        }));
        return byOwner;
    }
}
