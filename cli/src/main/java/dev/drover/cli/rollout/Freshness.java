package dev.drover.cli.rollout;

/** Whether the present revision in a policy's status has what the hub held when the command started, or newer. */
public enum Freshness {
    /** The command cannot tell yet. */
    UNKNOWN,
    /** The hub holds a change that is in no revision yet. */
    OUTDATED,
    CURRENT
}
