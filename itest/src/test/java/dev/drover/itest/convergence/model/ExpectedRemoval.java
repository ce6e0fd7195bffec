package dev.drover.itest.convergence.model;

/** The removal rule of a copy, which says whether Drover deletes or releases it once no policy wants it. */
public enum ExpectedRemoval {
    DELETE("Delete"),
    ORPHAN("Orphan");

    public final String text;

    ExpectedRemoval(String text) {
        this.text = text;
    }

    static ExpectedRemoval named(String text) {
        return text.equals(DELETE.text) ? DELETE : ORPHAN;
    }
}
