package dev.drover.delivery;

import dev.drover.core.CopyKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import java.util.List;
import java.util.Optional;

/**
 * The rule that a Namespace is created on an edge before the copies in it: which copies wait for their Namespace, and
 * when they may go on. Push and pull delivery, {@code drover plan} and {@code edge-sink} all follow it.
 */
public final class NamespaceFirstRule {
    private NamespaceFirstRule() {}

    /** Whether a copy on a push edge must wait for its Namespace. */
    static boolean mustWait(CopyQueries copies, CopyKey copy) {
        return copy.object().isNamespaced() && !copies.matches(copy.namespace(), NamespaceFirstRule::isResolved);
    }

    /** Whether a copy on a pull edge must wait. An agent creates a Namespace only if the mailbox lists that too. */
    public static boolean mustWaitOnPullEdge(CopyQueries copies, CopyKey copy) {
        return copy.object().isNamespaced()
                && !copies.matches(copy.namespace(), namespace -> isResolved(namespace) && namespace.isWanted());
    }

    /** The Namespace to create first, if the edge has refused a write of the copy for lack of it. */
    public static Optional<CopyKey> missingNamespace(CopyKey copy, RequestOutcome outcome) {
        return outcome instanceof RequestOutcome.PrerequisiteMissing missing && missing.need() == Action.Need.NAMESPACE
                ? Optional.of(copy.namespace())
                : Optional.empty();
    }

    /** Starts to track the Namespace of a copy, so that it is delivered even if no policy selects it. */
    public static void requireNamespace(CopyIndex copies, CopyKey copy) {
        copies.track(copy.namespace());
    }

    /** Records that a copy waits for its Namespace. A rollout then admits that Namespace ahead of its wave. */
    public static void park(CopyIndex copies, CopyKey copy) {
        copies.markWaitingForNamespace(copy);
    }

    /** The copies that are parked for a Namespace and may go on. Empty while the Namespace is unresolved. */
    public static List<CopyKey> unblockedBy(CopyQueries copies, CopyKey namespace) {
        if (!copies.matches(namespace, NamespaceFirstRule::isResolved)) {
            return List.of();
        }
        return copies.in(namespace, (key, copy) -> copy.delivery().isParkedForNamespace())
                .toList();
    }

    /** Whether a Namespace exists, or its create has failed. Either way, its contents wait no longer. */
    private static boolean isResolved(CopyState namespace) {
        Problem problem = namespace.problem();
        boolean hasFailed = problem != null && problem.reason() != ProblemReason.HELD;
        return namespace.observed() != null || namespace.delivery().isInSyncWithoutCopy() || hasFailed;
    }
}
