package dev.drover.itest.convergence.oracle;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The result of holding one snapshot against the model. */
public final class CheckResults {
    /** What the checks came across. A run that saw none of something proves nothing about it. */
    public enum Seen {
        DELIVERED,
        COMPARED,
        KEPT_ITS_UID,
        DELETED,
        RELEASED,
        HELD,
        AWAITED_ITS_TURN,
        KEPT_ITS_OWN_FIELD,
        DIVIDED,
        ADOPTED,
        STRANGER_UNTOUCHED,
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
        HUB_MAY_BE_BEHIND
    }

    /** What is not yet as it should be. */
    public final List<String> pending = new ArrayList<>();

    /** What no waiting can put right. */
    public final List<String> broken = new ArrayList<>();

    public final Map<Seen, Integer> seen = new EnumMap<>(Seen.class);

    public void expect(boolean isSo, String otherwise) {
        if (!isSo) {
            pending.add(otherwise);
        }
    }

    void insist(boolean isSo, String otherwise) {
        if (!isSo) {
            broken.add(otherwise);
        }
    }

    void count(Seen what) {
        seen.merge(what, 1, Integer::sum);
    }
}
