package dev.drover.safety.rules;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The brake on mass deletion, as a value. Times are milliseconds since 1970, since it outlives the process.
 *
 * @param objects the marks of those that have lost a copy, each with the time
 * @param edges those that have lost a copy of an object that is still on the hub, likewise
 * @param tripped the limit that engaged it
 * @param held what it holds, and since when
 * @param onset when the change that engaged it began; 0 if that is not known. It is not saved, since a restart also
 *     forgets when each copy was last wanted
 * @param released what {@code drover release} has let go, and when
 */
public record DeletionBrake(
        Map<String, Long> objects, Map<String, Long> edges, Limit tripped, Scope held, long onset, Scope released) {
    public static final DeletionBrake IDLE =
            new DeletionBrake(Map.of(), Map.of(), Limit.NONE, Scope.NONE, 0, Scope.NONE);

    private static final long WINDOW = Duration.ofMinutes(10).toMillis();

    /** Times are rounded to this, so that one object leaving many edges is not saved again for each. */
    private static final long GRAIN = Duration.ofSeconds(10).toMillis();

    /** How long a release covers a copy of which it is not known whether it was waiting then. */
    private static final long RELEASE_LIFE = Duration.ofDays(1).toMillis();

    /** Losses that are closer together than this belong to one change. */
    private static final long PAUSE = Duration.ofSeconds(2).toMillis();

    public enum Limit {
        NONE,
        OBJECTS,
        EDGES
    }

    /** One that is empty is off. */
    public record Limits(Optional<Integer> objects, Optional<Integer> edges) {
        public static final Limits OFF = new Limits(Optional.empty(), Optional.empty());

        boolean isOn(Limit limit) {
            return (limit == Limit.OBJECTS && objects.isPresent()) || (limit == Limit.EDGES && edges.isPresent());
        }
    }

    /**
     * Some objects on some edges.
     *
     * @param count the hub's counter at that time
     */
    public record Scope(Set<String> objects, Set<String> edges, long time, long count) {
        public static final Scope NONE = new Scope(Set.of(), Set.of(), 0, 0);

        public boolean has(String object, String edge) {
            return objects.contains(object) && edges.contains(edge);
        }

        boolean has(PendingDeletion deletion) {
            return has(deletion.object(), deletion.edge());
        }

        Scope with(List<PendingDeletion> losses, long nextTime, long nextCount) {
            Set<String> allObjects = new HashSet<>(objects);
            Set<String> allEdges = new HashSet<>(edges);
            for (PendingDeletion deletion : losses) {
                allObjects.add(deletion.object());
                allObjects.addAll(deletion.containers());
                allEdges.add(deletion.edge());
            }
            return new Scope(allObjects, allEdges, nextTime, nextCount);
        }

        Scope without(List<PendingDeletion> losses) {
            Set<String> rest = new HashSet<>(objects);
            losses.forEach(deletion -> rest.remove(deletion.object()));
            return new Scope(rest, edges, time, count);
        }
    }

    public boolean isEngaged() {
        return tripped != Limit.NONE;
    }

    public boolean holds(PendingDeletion deletion, long now) {
        return isEngaged() && !excuses(deletion, now);
    }

    /** A release is for the copies that were waiting then. One that has been wanted or written since starts afresh. */
    private boolean excuses(PendingDeletion deletion, long now) {
        boolean isUndated = deletion.is(PendingDeletion.Trait.CONTAINER) || deletion.wantedUntil() == 0;
        return released.has(deletion)
                && deletion.count() < released.count()
                && (isUndated ? now - released.time() < RELEASE_LIFE : deletion.wantedUntil() <= released.time());
    }

    /**
     * Engages or lets go, in view of all that waits to be deleted.
     *
     * @param isWhole whether the fate of every copy that it holds is known. Doubt does not let go
     */
    public DeletionBrake review(List<PendingDeletion> waiting, boolean isWhole, Limits limits, long now) {
        List<PendingDeletion> counted = waiting.stream()
                .filter(deletion -> !excuses(deletion, now)
                        && (!deletion.is(PendingDeletion.Trait.SUSPENDED) || held.has(deletion)))
                .toList();
        // While it is engaged, the deletions that led up to that do not lapse.
        long since = isEngaged() ? held.time() : now;
        boolean lingers = limits.isOn(tripped) && (!isWhole || counted.stream().anyMatch(this::isACause));
        Limit limit = lingers ? tripped : exceeded(counted, limits, since);
        if (limit == Limit.NONE) {
            return new DeletionBrake(objects, edges, limit, Scope.NONE, 0, released);
        }
        Scope next = (isWhole ? Scope.NONE : held).with(counted, since, 0);
        long nextOnset = isEngaged() ? onset : onsetOf(counted, limits, now);
        return new DeletionBrake(objects, edges, limit, next, nextOnset, released.without(counted));
    }

    /** When the latest change began, if what was waiting before it is within the limits. Otherwise 0. */
    private long onsetOf(List<PendingDeletion> counted, Limits limits, long now) {
        long[] times = counted.stream()
                .filter(deletion -> !deletion.is(PendingDeletion.Trait.CONTAINER))
                .mapToLong(PendingDeletion::wantedUntil)
                .sorted()
                .toArray();
        long start = IntStream.range(1, times.length)
                .filter(n -> times[n] - times[n - 1] >= PAUSE)
                .mapToLong(n -> times[n])
                .max()
                .orElse(0);
        List<PendingDeletion> earlier = counted.stream()
                .filter(deletion -> deletion.wantedUntil() < start)
                .toList();
        return exceeded(earlier, limits, now) == Limit.NONE ? start : 0;
    }

    /** Whether it is part of the change that engaged the brake. Undoing part of a mistake does not let the rest go. */
    private boolean isACause(PendingDeletion deletion) {
        return held.has(deletion)
                && !deletion.is(PendingDeletion.Trait.CONTAINER)
                && deletion.wantedUntil() >= onset
                && deletion.wantedUntil() <= held.time();
    }

    private Limit exceeded(List<PendingDeletion> counted, Limits limits, long now) {
        if (counted.isEmpty()) {
            return Limit.NONE;
        }
        DeletionBrake after = after(counted, now);
        if (limits.objects().filter(most -> after.objects.size() > most).isPresent()) {
            return Limit.OBJECTS;
        }
        boolean isAnyOnHub = counted.stream().anyMatch(deletion -> deletion.is(PendingDeletion.Trait.ON_HUB));
        return isAnyOnHub
                        && limits.edges()
                                .filter(most -> after.edges.size() > most)
                                .isPresent()
                ? Limit.EDGES
                : Limit.NONE;
    }

    /** Counts deletions that are about to be made. */
    public DeletionBrake after(List<PendingDeletion> losses, long now) {
        List<PendingDeletion> counted =
                losses.stream().filter(deletion -> !excuses(deletion, now)).toList();
        if (counted.isEmpty()) {
            return this;
        }
        Map<String, Long> nextObjects = recent(objects, now);
        Map<String, Long> nextEdges = recent(edges, now);
        long time = (now / GRAIN + 1) * GRAIN;
        for (PendingDeletion deletion : counted) {
            nextObjects.put(deletion.object(), time);
            if (deletion.is(PendingDeletion.Trait.ON_HUB)) {
                nextEdges.put(deletion.edge(), time);
            }
        }
        return new DeletionBrake(nextObjects, nextEdges, tripped, held, onset, released);
    }

    /** Without the objects that it has counted, if there is no limit on those. They would be saved for nothing. */
    public DeletionBrake within(Limits limits) {
        return limits.isOn(Limit.OBJECTS) ? this : new DeletionBrake(Map.of(), edges, tripped, held, onset, released);
    }

    private static Map<String, Long> recent(Map<String, Long> times, long now) {
        Map<String, Long> recent = new HashMap<>(times);
        recent.values().removeIf(time -> now - time >= WINDOW);
        return recent;
    }

    /** Lets go of what it holds, and restarts its count. The counter is the hub's, as the release has raised it. */
    public DeletionBrake release(List<PendingDeletion> waiting, long now, long count) {
        // The deletions of the release before may still be under way.
        List<PendingDeletion> excused =
                waiting.stream().filter(deletion -> excuses(deletion, now)).toList();
        Scope next = isEngaged() ? held.with(excused, now, count) : released;
        return new DeletionBrake(Map.of(), Map.of(), Limit.NONE, Scope.NONE, 0, next);
    }

    /** Why it is engaged, and what to do. */
    public String cause() {
        return (tripped == Limit.EDGES
                        ? "more edges than drover.brake.edges allows would lose copies of objects still on the hub"
                        : "more objects than drover.brake.objects allows would lose copies")
                + " within ten minutes; undo the change, or run `drover release`";
    }

    /** Empty unless it holds a copy on this edge. */
    public Optional<String> explain(String edge) {
        return held.edges().contains(edge) ? Optional.of("the brake is engaged: " + cause()) : Optional.empty();
    }
}
