package dev.drover.guest;

import dev.drover.model.Problem;
import dev.drover.model.Reason;

/** Why a sink did not do as its message asked, with the reason that a policy would show for it. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Reason reason;

    Refusal(Object subject, Problem problem) {
        super(subject + ": " + problem.reason().word() + ": " + problem.message(), null, false, false);
        this.reason = problem.reason();
    }

    Refusal(Object subject, Reason reason, String cause) {
        this(subject, new Problem(reason, cause));
    }

    /** For a request that had to succeed. The code is 0 if there was no answer. */
    static Refusal ofCode(Object subject, int code, String cause) {
        return new Refusal(subject, code == 403 ? Reason.FORBIDDEN : Reason.UNREACHABLE, cause);
    }

    public Reason reason() {
        return reason;
    }
}
