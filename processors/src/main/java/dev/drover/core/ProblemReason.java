package dev.drover.core;

import java.util.Optional;
import java.util.stream.Stream;

/** The {@code reason} of a problem in a status. Problems are listed in the order of these constants. */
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

    /** Empty for a reason that only a later version of Drover knows. */
    public static Optional<ProblemReason> parse(String word) {
        return Stream.of(values()).filter(each -> each.word.equals(word)).findFirst();
    }

    public String word() {
        return word;
    }
}
