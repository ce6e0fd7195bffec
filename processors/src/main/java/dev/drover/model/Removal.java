package dev.drover.model;

/** What becomes of a copy that nothing wants. */
public enum Removal {
    DELETE("Delete"),
    ORPHAN("Orphan");

    private final String word;

    Removal(String word) {
        this.word = word;
    }

    /** Only a clear "Delete" deletes. A slip of the keyboard keeps the object. */
    public static Removal parse(String text) {
        return text.strip().equalsIgnoreCase(DELETE.word) ? DELETE : ORPHAN;
    }

    public String word() {
        return word;
    }
}
