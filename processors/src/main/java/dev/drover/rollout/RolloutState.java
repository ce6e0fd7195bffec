package dev.drover.rollout;

import dev.drover.core.CopyKey;
import dev.drover.revision.RevisionStore;
import dev.drover.rollout.rules.Revision;
import dev.drover.spi.Policy;
import dev.drover.spi.RolloutSummary;
import java.util.Optional;

/**
 * What the {@link RolloutReconciler} has decided for one policy. The reconciler writes it under its lock, and the
 * exchanges of copies and of the policy's status read it on any thread.
 */
final class RolloutState {
    /** A summary, with the instance of the policy and the present revision for which it was made. */
    record Published(Policy policy, Optional<Revision> present, RolloutSummary summary) {}

    final String uid;
    final RolloutAdmissions<String, EdgeDirective> directives = new RolloutAdmissions<>(EdgeDirective.UNDECIDED);
    final RolloutAdmissions<CopyKey, HookPlanner.Admission> hooks = new RolloutAdmissions<>(HookPlanner.Admission.NONE);
    final RolloutAdmissions<String, PolicyOrderPlanner.Admission> after =
            new RolloutAdmissions<>(PolicyOrderPlanner.Admission.NONE);

    private volatile RevisionStore store = RevisionStore.EMPTY;
    private volatile Optional<Published> published = Optional.empty();

    RolloutState(String uid) {
        this.uid = uid;
    }

    RevisionStore store() {
        return store;
    }

    void setStore(RevisionStore next) {
        store = next;
    }

    Optional<Published> published() {
        return published;
    }

    void publish(Optional<Published> next) {
        published = next;
    }
}
