package dev.drover.safety.rules;

import dev.drover.safety.rules.PendingDeletion.Trait;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The brake on mass deletion, as an immutable value: it counts the last ten minutes' deletions, and engages past a
 * limit. Times are milliseconds since 1970, since the brake outlives the process.
 *
 * @param objects the digests of the hub objects that have lost a copy, each with the time
 * @param edges the edges that have lost a copy of an object that is still on the hub, each with the time
 * @param tripped the limit that engaged the brake
 * @param held what the brake holds, and since when
 * @param onset when the change that engaged the brake began; 0 if that is not known. It is not saved, since a restart
 *     also forgets when each copy was last wanted
 * @param released what {@code drover release} has let go, and when
 */
public record DeletionBrake(
        Map<String, Long> objects, Map<String, Long> edges, Limit tripped, Scope held, long onset, Scope released) {
    public static final DeletionBrake IDLE =
            new DeletionBrake(Map.of(), Map.of(), Limit.NONE, Scope.NONE, 0, Scope.NONE);

    private static final long WINDOW = Duration.ofMinutes(10).toMillis();

    /** Times are rounded to this, so that one object leaving many edges is not saved again for each. */
    private static final long TIME_GRANULARITY = Duration.ofSeconds(10).toMillis();

    /** How long a release covers a copy of which it is not known whether it was waiting then. */
    private static final long RELEASE_LIFE = Duration.ofDays(1).toMillis();

    /** Deletions that are closer together than this belong to one change. */
    private static final long GAP_BETWEEN_CHANGES = Duration.ofSeconds(2).toMillis();

    public enum Limit {
        NONE,
        OBJECTS,
        EDGES
    }

    /** How many objects and edges may lose copies within the window. An empty limit is off. */
    public record Limits(Optional<Integer> objects, Optional<Integer> edges) {
        public static final Limits OFF = new Limits(Optional.empty(), Optional.empty());

        boolean isOn(Limit limit) {
            return (limit == Limit.OBJECTS && objects.isPresent()) || (limit == Limit.EDGES && edges.isPresent());
        }
    }

    /** Some objects on some edges, with a time and the hub's counter at that time. */
    public record Scope(Set<String> objects, Set<String> edges, long time, long count) {
        public static final Scope NONE = new Scope(Set.of(), Set.of(), 0, 0);

        /** Stands for every object, or every edge, where the hub's ledger had no room to list them. */
        public static final String ANY = "*";

        public boolean has(String object, String edge) {
            return (objects.contains(object) || objects.contains(ANY)) && hasEdge(edge);
        }

        public boolean hasEdge(String edge) {
            return edges.contains(edge) || edges.contains(ANY);
        }

        /** This scope with only the objects and the edges that it lists. */
        Scope withoutWildcards() {
            return new Scope(withoutWildcard(objects), withoutWildcard(edges), time, count);
        }

        private static Set<String> withoutWildcard(Set<String> names) {
            return names.stream().filter(name -> !name.equals(ANY)).collect(Collectors.toSet());
        }

        boolean has(PendingDeletion deletion) {
            return has(deletion.object(), deletion.edge());
        }

        Scope with(List<PendingDeletion> deletions, long nextTime, long nextCount) {
            Set<String> allObjects = new HashSet<>(objects);
            Set<String> allEdges = new HashSet<>(edges);
            for (PendingDeletion deletion : deletions) {
                allObjects.add(deletion.object());
                allObjects.addAll(deletion.containers());
                allEdges.add(deletion.edge());
            }
            return new Scope(allObjects, allEdges, nextTime, nextCount);
        }

        Scope without(List<PendingDeletion> deletions) {
            Set<String> rest = new HashSet<>(objects);
            deletions.forEach(deletion -> rest.remove(deletion.object()));
            return new Scope(rest, edges, time, count);
        }
    }

    public boolean isEngaged() {
        return tripped != Limit.NONE;
    }

    public boolean holds(PendingDeletion deletion, long now) {
        return isEngaged() && !isReleased(deletion, now);
    }

    /** A release covers the copies that were waiting then. A copy that is wanted or written later starts afresh. */
    private boolean isReleased(PendingDeletion deletion, long now) {
        boolean isUndated = deletion.is(Trait.CONTAINER) || deletion.wantedUntil() == 0;
        return released.has(deletion)
                && deletion.count() < released.count()
                && (isUndated ? now - released.time() < RELEASE_LIFE : deletion.wantedUntil() <= released.time());
    }

    /**
     * Engages or lets go, in view of all the deletions that wait. The brake lets go only if {@code isFullyKnown}, which
     * says that the verdict on every held copy is known.
     */
    public DeletionBrake review(List<PendingDeletion> waiting, boolean isFullyKnown, Limits limits, long now) {
        List<PendingDeletion> counted = waiting.stream()
                .filter(deletion -> !isReleased(deletion, now) && (!deletion.is(Trait.PAUSED) || held.has(deletion)))
                .toList();
        // While the brake is engaged, the deletions that led up to that do not lapse.
        long since = isEngaged() ? held.time() : now;
        boolean lingers =
                limits.isOn(tripped) && (!isFullyKnown || counted.stream().anyMatch(this::isACause));
        Limit limit = lingers ? tripped : exceeded(counted, limits, since);
        if (limit == Limit.NONE) {
            return new DeletionBrake(objects, edges, limit, Scope.NONE, 0, released);
        }
        Scope next = (isFullyKnown ? Scope.NONE : held).with(counted, since, 0);
        long nextOnset = isEngaged() ? onset : onsetOf(counted, limits, now);
        return new DeletionBrake(objects, edges, limit, next, nextOnset, released.without(counted));
    }

    /** When the latest change began, if what was waiting before it is within the limits. Otherwise 0. */
    private long onsetOf(List<PendingDeletion> counted, Limits limits, long now) {
        long[] times = counted.stream()
                .filter(deletion -> !deletion.is(Trait.CONTAINER))
                .mapToLong(PendingDeletion::wantedUntil)
                .sorted()
                .toArray();
        long start = IntStream.range(1, times.length)
                .filter(n -> times[n] - times[n - 1] >= GAP_BETWEEN_CHANGES)
                .mapToLong(n -> times[n])
                .max()
                .orElse(0);
        List<PendingDeletion> earlier = counted.stream()
                .filter(deletion -> deletion.wantedUntil() < start)
                .toList();
        return exceeded(earlier, limits, now) == Limit.NONE ? start : 0;
    }

    /** Whether a deletion is part of the change that engaged the brake. Undoing a part does not let the rest go. */
    private boolean isACause(PendingDeletion deletion) {
        return held.has(deletion)
                && !deletion.is(Trait.CONTAINER)
                && deletion.wantedUntil() >= onset
                && deletion.wantedUntil() <= held.time();
    }

    private Limit exceeded(List<PendingDeletion> counted, Limits limits, long now) {
        if (counted.isEmpty()) {
            return Limit.NONE;
        }
        DeletionBrake after = after(counted, now);
        if (after.objects.size() > limits.objects().orElse(Integer.MAX_VALUE)) {
            return Limit.OBJECTS;
        }
        boolean isAnyOnHub = counted.stream().anyMatch(deletion -> deletion.is(Trait.ON_HUB));
        return isAnyOnHub && after.edges.size() > limits.edges().orElse(Integer.MAX_VALUE) ? Limit.EDGES : Limit.NONE;
    }

    /** Counts deletions that are about to be made. */
    public DeletionBrake after(List<PendingDeletion> deletions, long now) {
        List<PendingDeletion> counted = deletions.stream()
                .filter(deletion -> !isReleased(deletion, now))
                .toList();
        if (counted.isEmpty()) {
            return this;
        }
        Map<String, Long> nextObjects = recent(objects, now);
        Map<String, Long> nextEdges = recent(edges, now);
        long time = (now / TIME_GRANULARITY + 1) * TIME_GRANULARITY;
        for (PendingDeletion deletion : counted) {
            nextObjects.put(deletion.object(), time);
            if (deletion.is(Trait.ON_HUB)) {
                nextEdges.put(deletion.edge(), time);
            }
        }
        return new DeletionBrake(nextObjects, nextEdges, tripped, held, onset, released);
    }

    /** Drops the counted objects if there is no limit on objects, since they would be saved for nothing. */
    public DeletionBrake within(Limits limits) {
        return limits.isOn(Limit.OBJECTS) ? this : new DeletionBrake(Map.of(), edges, tripped, held, onset, released);
    }

    private static Map<String, Long> recent(Map<String, Long> times, long now) {
        Map<String, Long> recent = new HashMap<>(times);
        recent.values().removeIf(time -> now - time >= WINDOW);
        return recent;
    }

    /** Lets go of what is held, and restarts the count. {@code count} is the hub's counter after the release. */
    public DeletionBrake release(List<PendingDeletion> waiting, long now, long count) {
        // The deletions of the release before may still be under way.
        List<PendingDeletion> stillReleased =
                waiting.stream().filter(deletion -> isReleased(deletion, now)).toList();
        Scope next = isEngaged() ? held.withoutWildcards().with(stillReleased, now, count) : released;
        return new DeletionBrake(Map.of(), Map.of(), Limit.NONE, Scope.NONE, 0, next);
    }

    /** Whether the brake holds nothing, has counted no deletion in ten minutes, and was not released in a day. */
    boolean isIdle(long now) {
        return !isEngaged()
                && now - released.time() >= RELEASE_LIFE
                && objects.values().stream().allMatch(time -> now - time >= WINDOW)
                && edges.values().stream().allMatch(time -> now - time >= WINDOW);
    }

    /** Why the brake is engaged. */
    public String cause() {
        return (tripped == Limit.EDGES
                        ? "more edges than drover.brake.edges allows would lose copies of objects still on the hub"
                        : "more objects than drover.brake.objects allows would lose copies")
                + " within ten minutes";
    }
}
