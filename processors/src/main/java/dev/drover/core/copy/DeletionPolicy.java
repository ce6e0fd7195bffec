package dev.drover.core.copy;

/** Whether a copy that no policy wants any more is deleted from its edge, or left there without Drover's labels. */
public enum DeletionPolicy {
    DELETE("Delete"),
    ORPHAN("Orphan");

    private final String word;

    DeletionPolicy(String word) {
        this.word = word;
    }

    /** Any text other than "Delete" means Orphan, so that a typing mistake keeps the object. */
    public static DeletionPolicy parse(String text) {
        return text.strip().equalsIgnoreCase(DELETE.word) ? DELETE : ORPHAN;
    }

    public String word() {
        return word;
    }
}
