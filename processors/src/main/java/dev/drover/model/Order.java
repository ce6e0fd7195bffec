package dev.drover.model;

import org.jspecify.annotations.Nullable;

/** What an edge should do about one copy. It is plain data, and all that delivery knows of the hub. */
public sealed interface Order {
    /**
     * The edge should hold this.
     *
     * @param body the whole copy, with its marks
     * @param isCustom whether a CRD defines the kind on the hub
     * @param isVerbatim whether every field is as the hub's server wrote it, so that none of its zeros is a default
     */
    record Put(Document body, String hash, Terms terms, String version, boolean isCustom, boolean isVerbatim)
            implements Order {}

    /** Doubt and holds. */
    record Keep(@Nullable Problem problem) implements Order {}

    record Remove() implements Order {}
}
