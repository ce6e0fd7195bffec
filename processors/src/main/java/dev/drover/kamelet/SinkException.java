package dev.drover.kamelet;

import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;

/** Why a sink did not do as its message asked, with the reason that a policy would show for it. */
public final class SinkException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ProblemReason reason;

    SinkException(Object subject, Problem problem) {
        super(subject + ": " + problem.reason().word() + ": " + problem.message(), null, false, false);
        this.reason = problem.reason();
    }

    SinkException(Object subject, ProblemReason reason, String cause) {
        this(subject, new Problem(reason, cause));
    }

    /** For a request that had to succeed. The code is 0 if there was no answer. */
    static SinkException ofCode(Object subject, int code, String cause) {
        return new SinkException(subject, code == 403 ? ProblemReason.FORBIDDEN : ProblemReason.UNREACHABLE, cause);
    }

    public ProblemReason reason() {
        return reason;
    }
}
