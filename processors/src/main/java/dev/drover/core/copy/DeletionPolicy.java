package dev.drover.core.copy;

/** Whether a copy that no policy wants any more is deleted from its edge, or left there without Drover's labels. */
public enum DeletionPolicy {
    DELETE("Delete"),
    ORPHAN("Orphan");

    private final String apiValue;

    DeletionPolicy(String apiValue) {
        this.apiValue = apiValue;
    }

    /** Any text other than "Delete" means Orphan, so that a typing mistake keeps the object. */
    public static DeletionPolicy parse(String text) {
        return text.strip().equalsIgnoreCase(DELETE.apiValue) ? DELETE : ORPHAN;
    }

    public String apiValue() {
        return apiValue;
    }
}
