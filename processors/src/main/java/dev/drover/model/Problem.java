package dev.drover.model;

/** A cause, in one line of bounded length, whatever a server or a user's route said. */
public record Problem(Reason reason, String message) {
    public Problem {
        message = Text.oneLine(message);
    }
}
