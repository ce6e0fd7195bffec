package dev.drover.state;

import dev.drover.core.ObjectKey;
import dev.drover.core.copy.PlacementVerdict;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The objects that an undo withdraws from the edges though the hub still has them, because the revision that it goes
 * back to lacks them. The rollout route writes it, and any thread may read it.
 */
public final class UndoIndex {
    private final Map<ObjectKey, Set<ObjectKey>> byPolicy = new ConcurrentHashMap<>();

    /** Sets what a policy's undo withdraws, and returns the objects for which that is news. */
    public List<ObjectKey> put(ObjectKey policy, Set<ObjectKey> withdrawn) {
        Set<ObjectKey> before = Objects.requireNonNullElse(
                withdrawn.isEmpty() ? byPolicy.remove(policy) : byPolicy.put(policy, withdrawn), Set.of());
        return before.equals(withdrawn)
                ? List.of()
                : Stream.concat(before.stream(), withdrawn.stream()).distinct().toList();
    }

    /** The policies whose undo withdraws an object. */
    public Stream<ObjectKey> policiesWithdrawing(ObjectKey object) {
        return byPolicy.entrySet().stream()
                .filter(each -> each.getValue().contains(object))
                .map(Map.Entry::getKey);
    }

    /** Whether an undo overrules a verdict. It does not if another policy wants the copy too. */
    public boolean overrules(PlacementVerdict verdict) {
        return !byPolicy.isEmpty()
                && verdict instanceof PlacementVerdict.Wanted wanted
                && wanted.requests().size() == 1
                && byPolicy.getOrDefault(wanted.requests().get(0).policy(), Set.of())
                        .contains(wanted.source().key());
    }
}
