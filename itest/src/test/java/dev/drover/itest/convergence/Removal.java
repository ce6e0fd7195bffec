package dev.drover.itest.convergence;

/** What becomes of a copy that nothing wants. */
enum Removal {
    DELETE("Delete"),
    ORPHAN("Orphan");

    final String word;

    Removal(String word) {
        this.word = word;
    }

    static Removal named(String word) {
        return word.equals(DELETE.word) ? DELETE : ORPHAN;
    }
}
