package dev.drover.rollout.rules;

/**
 * How much of the hub the revisions of one team's policies take, and what follows from that. The admins' policies have
 * no limit.
 *
 * @param used the sum of {@link #charge} over the team's ConfigMaps
 */
public record StorageQuota(long used) {

    public static final StorageQuota UNUSED = new StorageQuota(0);

    private static final long MIB = 1024 * 1024;
    private static final long LIMIT = 32 * MIB;

    /** Bounds the number of a team's ConfigMaps too. */
    private static final long SMALLEST_CHARGE = 16 * 1024;

    /** How many of the revisions that have passed are stored, besides those that are in use. */
    private static final int PASSED_TO_KEEP = 10;

    /** The present revision, and one to undo it with. */
    private static final int PASSED_TO_KEEP_WHEN_SHORT = 2;

    public static final String EXHAUSTED = "the team's stored revisions have reached their limit of " + LIMIT / MIB
            + " MiB; select fewer or smaller objects, or remove `rollout` from a policy, which deletes its revisions";

    /** What a ConfigMap counts as, given the length of its JSON. */
    public static long charge(int length) {
        return Math.max(length, SMALLEST_CHARGE);
    }

    /** Whether no more of any revision may be stored. */
    public boolean isExhausted() {
        return used >= LIMIT;
    }

    /** Old revisions make room long before a new one would be refused. */
    public int passedToKeep() {
        return used > LIMIT / 2 ? PASSED_TO_KEEP_WHEN_SHORT : PASSED_TO_KEEP;
    }
}
