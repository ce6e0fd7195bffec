package dev.drover.store;

import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Seen;
import dev.drover.model.Verdict;
import java.time.Clock;
import java.util.Set;

/** Tells whether copies that a policy has let go of are still on their way out. */
public final class PendingWithdrawals {
    private final Store store;
    private final Formers formers;
    private final Holds holds;
    private final Braking braking;

    public PendingWithdrawals(Store store, Clock clock) {
        this.store = store;
        this.formers = new Formers(store);
        this.holds = new Holds(store);
        this.braking = new Braking(store, clock);
    }

    /**
     * It may look at every copy in the fleet. A copy that waits for its wave counts. One that is stuck for another
     * reason, or is on an edge that is away, does not, since it has a problem of its own and may stay for good.
     */
    public boolean exist(Policy policy, Choice choice, Set<ObjectKey> objects) {
        return store.hub().edges().stream()
                .filter(edge -> store.edges().get(edge.name()).isOpen())
                .flatMap(edge -> store.copies()
                        .on(
                                edge.name(),
                                (key, copy) -> copy.seen() != null
                                        && !key.isContainer()
                                        && !(objects.contains(copy.source())
                                                && choice.edges().contains(edge.name()))
                                        && isPending(policy, new CopyKey(edge.name(), key), copy)))
                .findAny()
                .isPresent();
    }

    private boolean isPending(Policy policy, CopyKey key, Copy copy) {
        return formers.wanted(policy, key, copy)
                && !isStuck(key, copy)
                && !(store.demand().verdict(key, copy.source(), store.wasCustom(key)) instanceof Verdict.Wanted);
    }

    /** A copy whose wave has just come goes on showing as Held until its removal is confirmed. */
    private boolean isStuck(CopyKey key, Copy copy) {
        Problem problem = copy.progress().problem();
        Seen seen = copy.seen();
        if (problem == null || seen == null || copy.isWanted()) {
            return false;
        }
        return problem.reason() != Reason.HELD
                || copy.wish() instanceof Copy.Wish.Unknown
                || seen.shape().isDeleting()
                || holds.keepsUnwanted(key)
                || braking.holds(key);
    }
}
