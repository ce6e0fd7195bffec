package dev.drover.rollout;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.CopyKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Records what one policy allows on each edge, or for each copy, and which copies to requeue when that changes. The
 * {@link RolloutReconciler} replaces the admissions, and the exchanges of copies read them on any thread.
 *
 * @param <K> what an admission is given to
 * @param <A> the admission, which is a value
 */
final class RolloutAdmissions<K, A> {
    private record Given<K, A>(K subject, A admission) {}

    private final A none;

    @GuardedBy("this")
    private final Map<Given<K, A>, Set<CopyKey>> waiting = new HashMap<>();

    private volatile Map<K, A> current = Map.of();

    RolloutAdmissions(A none) {
        this.none = none;
    }

    A of(K subject) {
        return current.getOrDefault(subject, none);
    }

    Map<K, A> current() {
        return current;
    }

    /** Records that a copy's desired state depends on this admission, which may be out of date already. */
    synchronized void recordDependent(CopyKey copy, K subject, A given) {
        waiting.computeIfAbsent(new Given<>(subject, given), same -> new HashSet<>())
                .add(copy);
    }

    /** Forgets the copies that depend on having no admission, and have gone. Nothing else would ever drop them. */
    synchronized void forgetGone(Predicate<CopyKey> isGone) {
        waiting.entrySet()
                .removeIf(each -> each.getKey().admission().equals(none)
                        && each.getValue().removeIf(isGone)
                        && each.getValue().isEmpty());
    }

    /** Puts these admissions into force, and returns the copies that depend on a different one. */
    synchronized List<CopyKey> replace(Map<K, A> next) {
        current = Map.copyOf(next);
        List<CopyKey> woken = new ArrayList<>();
        for (Given<K, A> given : List.copyOf(waiting.keySet())) {
            if (!given.admission().equals(of(given.subject()))) {
                woken.addAll(Objects.requireNonNull(waiting.remove(given)));
            }
        }
        return woken;
    }
}
