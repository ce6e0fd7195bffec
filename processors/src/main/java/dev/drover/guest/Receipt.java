package dev.drover.guest;

/** What a sink did for a user's route. */
public enum Receipt {
    CREATED("Created"),
    UPDATED("Updated"),
    UNCHANGED("Unchanged"),
    DELETED("Deleted"),
    RELEASED("Released");

    private final String word;

    Receipt(String word) {
        this.word = word;
    }

    public String word() {
        return word;
    }
}
