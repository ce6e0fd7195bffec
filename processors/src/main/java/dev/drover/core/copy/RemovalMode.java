package dev.drover.core.copy;

/** How an unwanted copy leaves its edge: as the copy's own deletion policy says, or in a way that overrules that. */
public enum RemovalMode {
    AS_RECORDED,
    RELEASE,

    /** For a team's copy that its EdgeGrant no longer allows, which the team's deletion policy must not keep. */
    DELETE;

    /** Whether a copy that records this deletion policy stays on its edge. */
    public boolean releases(DeletionPolicy recorded) {
        return this == RELEASE || (this == AS_RECORDED && recorded == DeletionPolicy.ORPHAN);
    }

    /** The mode after a later verdict. A request to release lasts, unless the later verdict overrules it. */
    public RemovalMode then(RemovalMode later) {
        return this == RELEASE && later == AS_RECORDED ? this : later;
    }
}
