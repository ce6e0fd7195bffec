package dev.drover.core.copy;

/** What becomes of a copy that nothing wants. */
public enum DeletionPolicy {
    DELETE("Delete"),
    ORPHAN("Orphan");

    private final String word;

    DeletionPolicy(String word) {
        this.word = word;
    }

    /** Only a clear "Delete" deletes. A slip of the keyboard keeps the object. */
    public static DeletionPolicy parse(String text) {
        return text.strip().equalsIgnoreCase(DELETE.word) ? DELETE : ORPHAN;
    }

    public String word() {
        return word;
    }
}
