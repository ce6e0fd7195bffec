package dev.drover.model;

import java.util.List;
import java.util.OptionalInt;

/** All that the hub says about a wanted copy. While it stays the same, so does the copy. */
public record Recipe(
        String revision, Terms terms, List<ObjectKey> policies, List<Document> changes, OptionalInt share) {}
