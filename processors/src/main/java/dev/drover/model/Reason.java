package dev.drover.model;

/** Why a copy is not as it should be, in the order in which problems are listed. */
public enum Reason {
    REJECTED("Rejected"),
    DROPPED("Dropped"),
    FORBIDDEN("Forbidden"),
    CONFLICT("Conflict"),
    CONTESTED("Contested"),
    KIND_MISSING("KindMissing"),
    RENDER_FAILED("RenderFailed"),
    NOT_READY("NotReady"),
    UNREACHABLE("Unreachable"),
    HELD("Held");

    private final String word;

    Reason(String word) {
        this.word = word;
    }

    public String word() {
        return word;
    }
}
