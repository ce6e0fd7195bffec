package dev.drover.model;

/**
 * The conditions under which a copy is kept.
 *
 * @param adopts whether to take over a same-named object that no hub owns
 * @param isCreateOnly whether a copy that exists is left as it is
 * @param isSuspended whether a copy is left as it is, or left missing
 */
public record Terms(boolean adopts, Removal removal, boolean isCreateOnly, boolean isSuspended) {
    /** Where two policies disagree, what destroys less wins. */
    public Terms merge(Terms other) {
        return new Terms(
                adopts && other.adopts,
                removal == Removal.DELETE ? other.removal : removal,
                isCreateOnly || other.isCreateOnly,
                isSuspended || other.isSuspended);
    }
}
