package dev.drover.rollout;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One policy's word to each edge, and the copies that wait for it to change. */
final class RolloutAdmissions {
    /** The edge may take this revision. With none, it waits: for the cause, if one is known yet. */
    record Turn(@Nullable RolloutSnapshot permit, String cause) {
        static final Turn NONE = new Turn(null, "");

        static Turn after(String cause) {
            return new Turn(null, cause);
        }
    }

    private record Queue(String edge, Turn turn) {}

    private final Map<Queue, Set<ObjectKey>> waiting = new HashMap<>();
    private volatile Map<String, Turn> turns = Map.of();

    Turn of(String edge) {
        return turns.getOrDefault(edge, Turn.NONE);
    }

    Stream<String> open() {
        return turns.entrySet().stream()
                .filter(each -> each.getValue().permit() != null)
                .map(Map.Entry::getKey);
    }

    Map<String, Turn> current() {
        return turns;
    }

    /** Notes that a copy was held back on this word, which may be out of date already. */
    synchronized void await(CopyKey copy, Turn given) {
        waiting.computeIfAbsent(new Queue(copy.edge(), given), same -> new HashSet<>())
                .add(copy.object());
    }

    /** Puts these admissions into force, and returns the waiting copies that were held on a different one. */
    synchronized List<CopyKey> replace(Map<String, Turn> next) {
        turns = Map.copyOf(next);
        List<CopyKey> woken = new ArrayList<>();
        for (Queue queue : List.copyOf(waiting.keySet())) {
            if (!queue.turn().equals(of(queue.edge()))) {
                Objects.requireNonNull(waiting.remove(queue))
                        .forEach(object -> woken.add(new CopyKey(queue.edge(), object)));
            }
        }
        return woken;
    }
}
