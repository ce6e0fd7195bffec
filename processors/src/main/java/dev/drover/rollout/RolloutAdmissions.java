package dev.drover.rollout;

import com.google.errorprone.annotations.concurrent.GuardedBy;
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

/**
 * Records whether one policy lets each edge update, and which copies to requeue when that changes. The {@link
 * RolloutReconciler} replaces the admissions, and the {@link RolloutGate} reads them on any thread.
 */
final class RolloutAdmissions {
    /** The snapshot that an edge may take. With none, the edge waits: for the cause, if one is known yet. */
    record Admission(@Nullable RolloutSnapshot snapshot, String cause) {
        static final Admission NONE = new Admission(null, "");

        static Admission waiting(String cause) {
            return new Admission(null, cause);
        }
    }

    private record HeldOn(String edge, Admission admission) {}

    @GuardedBy("this")
    private final Map<HeldOn, Set<ObjectKey>> waiting = new HashMap<>();

    private volatile Map<String, Admission> byEdge = Map.of();

    Admission of(String edge) {
        return byEdge.getOrDefault(edge, Admission.NONE);
    }

    Stream<String> admittedEdges() {
        return byEdge.entrySet().stream()
                .filter(each -> each.getValue().snapshot() != null)
                .map(Map.Entry::getKey);
    }

    Map<String, Admission> current() {
        return byEdge;
    }

    /** Records that a copy was held on this admission, which may be out of date already. */
    synchronized void recordHeld(CopyKey copy, Admission given) {
        waiting.computeIfAbsent(new HeldOn(copy.edge(), given), same -> new HashSet<>())
                .add(copy.object());
    }

    /** Puts these admissions into force, and returns the waiting copies that were held on a different one. */
    synchronized List<CopyKey> replace(Map<String, Admission> next) {
        byEdge = Map.copyOf(next);
        List<CopyKey> woken = new ArrayList<>();
        for (HeldOn heldOn : List.copyOf(waiting.keySet())) {
            if (!heldOn.admission().equals(of(heldOn.edge()))) {
                Objects.requireNonNull(waiting.remove(heldOn))
                        .forEach(object -> woken.add(new CopyKey(heldOn.edge(), object)));
            }
        }
        return woken;
    }
}
