package dev.drover.itest.convergence.model;

/** What becomes of a copy that nothing wants. */
public enum ExpectedRemoval {
    DELETE("Delete"),
    ORPHAN("Orphan");

    public final String word;

    ExpectedRemoval(String word) {
        this.word = word;
    }

    static ExpectedRemoval named(String word) {
        return word.equals(DELETE.word) ? DELETE : ORPHAN;
    }
}
