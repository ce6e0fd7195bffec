package dev.drover.kamelet;

/** What a sink did for a user's route, as the header {@code DroverOutcome} tells it. */
public enum SinkResult {
    CREATED("Created"),
    UPDATED("Updated"),
    UNCHANGED("Unchanged"),
    DELETED("Deleted"),
    RELEASED("Released");

    private final String word;

    SinkResult(String word) {
        this.word = word;
    }

    public String word() {
        return word;
    }
}
