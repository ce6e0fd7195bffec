package dev.drover.core;

/** Why a copy is not in sync: a reason, and a message that is cut to one line, whatever a server or a route said. */
public record Problem(ProblemReason reason, String message) {
    public Problem {
        message = MessageText.oneLine(message);
    }
}
