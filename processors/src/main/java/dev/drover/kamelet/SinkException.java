package dev.drover.kamelet;

import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;

/** Fails the exchange of a user's route when a sink cannot write, with the reason that a policy would show. */
public final class SinkException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ProblemReason reason;

    SinkException(Object target, Problem problem) {
        super(target + ": " + problem.reason().text() + ": " + problem.message(), null, false, false);
        this.reason = problem.reason();
    }

    SinkException(Object target, ProblemReason reason, String cause) {
        this(target, new Problem(reason, cause));
    }

    /** For a request that had to succeed. The code is 0 if there was no answer. */
    static SinkException ofCode(Object target, int code, String cause) {
        return new SinkException(target, code == 403 ? ProblemReason.FORBIDDEN : ProblemReason.UNREACHABLE, cause);
    }

    public ProblemReason reason() {
        return reason;
    }
}
