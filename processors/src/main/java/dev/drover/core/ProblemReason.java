package dev.drover.core;

import java.util.Optional;
import java.util.stream.Stream;

/** Why a copy is not as it should be, in the order in which problems are listed. */
public enum ProblemReason {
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

    ProblemReason(String word) {
        this.word = word;
    }

    /** Empty for a word that only a later version knows. */
    public static Optional<ProblemReason> parse(String word) {
        return Stream.of(values()).filter(each -> each.word.equals(word)).findFirst();
    }

    public String word() {
        return word;
    }
}
