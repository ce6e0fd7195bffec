package dev.drover.rollout.rules;

import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The kinds that a stored revision must not revive, and those that an undo leaves alone. */
public final class RevisionRules {
    private static final String RBAC = "rbac.authorization.k8s.io";

    /** Reverting or withdrawing one of these could destroy data, or bring back a revoked credential. */
    private static final Set<Kind> NEVER_REVERTED =
            Set.of(Kind.NAMESPACE, Kind.CRD, Kind.PVC, Kind.VOLUME, Kind.SECRET);

    private static final Kind STATEFUL_SET = new Kind("apps", "StatefulSet");

    private RevisionRules() {}

    /** Whether an object grants rights, so that only the hub's having it allows a revision to create it. */
    public static boolean grantsRights(Kind kind) {
        return kind.group().equals(RBAC);
    }

    public static boolean isRevertedByUndo(Kind kind) {
        return !NEVER_REVERTED.contains(kind);
    }

    public static boolean isWithdrawnByUndo(Kind kind, boolean isCustom) {
        return isRevertedByUndo(kind) && !kind.equals(STATEFUL_SET) && !isCustom;
    }

    /**
     * The objects that differ between an undone revision and the undo's target, by what the undo does with them.
     *
     * @param takenBack the objects that are reverted, created again or withdrawn
     * @param withdrawn those of them that the target lacks
     * @param left the objects that stay as they are, sorted
     */
    public record UndoEffect(Set<ObjectKey> takenBack, Set<ObjectKey> withdrawn, List<ObjectKey> left) {
        public static final UndoEffect NONE = new UndoEffect(Set.of(), Set.of(), List.of());

        /** Whether a newer revision ends the undo. If the undo took nothing back, any newer revision does. */
        public boolean isEndedBy(Revision undone, Revision newer) {
            Set<ObjectKey> changed = undone.differences(newer);
            return takenBack.isEmpty() ? !changed.isEmpty() : !Collections.disjoint(takenBack, changed);
        }
    }

    public static UndoEffect effectOfUndo(Revision undone, Revision target, Predicate<Kind> isCustom) {
        Set<ObjectKey> takenBack = new HashSet<>();
        Set<ObjectKey> withdrawn = new HashSet<>();
        List<ObjectKey> left = new ArrayList<>();
        for (ObjectKey key : undone.differences(target)) {
            Kind kind = key.kind();
            // An earlier Job is never run again, and an RBAC object that was deleted is never created again.
            boolean isRevivable = !kind.equals(Kind.JOB) && (undone.has(key) || !grantsRights(kind));
            if (target.has(key)
                    ? isRevertedByUndo(kind) && isRevivable
                    : isWithdrawnByUndo(kind, isCustom.test(kind))) {
                takenBack.add(key);
            } else {
                left.add(key);
            }
        }
        takenBack.stream().filter(key -> !target.has(key)).forEach(withdrawn::add);
        return new UndoEffect(
                Set.copyOf(takenBack),
                Set.copyOf(withdrawn),
                left.stream().sorted().toList());
    }
}
