package dev.drover.core;

/** A cause, in one line of bounded length, whatever a server or a user's route said. */
public record Problem(ProblemReason reason, String message) {
    public Problem {
        message = MessageText.oneLine(message);
    }
}
