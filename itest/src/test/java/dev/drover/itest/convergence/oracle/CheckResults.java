package dev.drover.itest.convergence.oracle;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Collects the failed checks from comparing one snapshot of the fleet with the model. */
public final class CheckResults {
    /** The situations that the checks have met. A run that never met a situation proves nothing about it. */
    public enum Coverage {
        DELIVERED,
        COMPARED,
        KEPT_ITS_UID,
        DELETED,
        RELEASED,
        HELD,
        AWAITED_ROLLOUT,
        KEPT_ITS_OWN_FIELD,
        DIVIDED,
        ADOPTED,
        UNMANAGED_UNTOUCHED,
        CONFLICT,
        POLICY_STATUS,
        WORKLOAD_STATUS,
        JOB_ENDED_ON_THE_HUB,
        JOB_COUNTED_AFTER_IT_WENT,
        BRAKE_ENGAGED,
        BRAKE_STAYED_ENGAGED,
        LEDGER_LOST_WHILE_RUNNING,
        LEDGER_LOST_WITH_A_RESTART,
        HUB_BEHIND,
        HUB_MAY_BE_BEHIND,
        TOOK_NO_CHANGE,
        AWAITED_A_WINDOW,
        AWAITED_APPROVAL,
        REPAIRED_TO_A_REVISION,
        NOT_REVIVED,
        NEW_EDGE_GOT_A_PASSED_REVISION,
        UNDONE,
        UNDO_OUTLASTED_A_CHANGE,
        UNDO_ENDED_BY_A_CHANGE,
        RESUMED
    }

    /** The failures that may pass once Drover has caught up. */
    public final List<String> pending = new ArrayList<>();

    /** The failures that no waiting can repair. */
    public final List<String> broken = new ArrayList<>();

    public final Map<Coverage, Integer> coverage = new EnumMap<>(Coverage.class);

    public void expect(boolean isSo, String otherwise) {
        if (!isSo) {
            pending.add(otherwise);
        }
    }

    void require(boolean isSo, String otherwise) {
        if (!isSo) {
            broken.add(otherwise);
        }
    }

    void count(Coverage what) {
        coverage.merge(what, 1, Integer::sum);
    }
}
