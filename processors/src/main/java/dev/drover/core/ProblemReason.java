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

    private final String text;

    ProblemReason(String text) {
        this.text = text;
    }

    /** Empty for a reason that only a later version of Drover knows. */
    public static Optional<ProblemReason> parse(String text) {
        return Stream.of(values()).filter(each -> each.text.equals(text)).findFirst();
    }

    public String text() {
        return text;
    }
}
