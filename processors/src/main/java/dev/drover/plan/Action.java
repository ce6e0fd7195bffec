package dev.drover.plan;

import dev.drover.model.Document;
import dev.drover.model.Problem;
import org.jspecify.annotations.Nullable;

/** The one thing to do next about a copy. Every write names the object that it may land on. */
public sealed interface Action {
    /** What a copy can be waiting for. */
    enum Need {
        /** A connection to the edge. */
        EDGE,
        /** Its kind: served, noted in the ledger, and listed. */
        KIND,
        NAMESPACE,
        /** Something that no event announces, so it looks again later. */
        TIME
    }

    /** The copy is as ordered, but for the fields that the problem names. */
    record Right(@Nullable Problem dropped) implements Action {}

    /** A Namespace that Drover does not own is there, and is used as it is. */
    record Borrow() implements Action {}

    /** There is nothing to do until something changes. */
    record Rest(@Nullable Problem problem) implements Action {}

    record Wait(Need need, @Nullable Problem problem) implements Action {}

    /** One request to the edge. */
    sealed interface Call extends Action {}

    /** Reads the object that has the copy's name, since the watch shows only Drover's own. */
    record Inspect() implements Call {}

    /** Lists what a Namespace or CRD holds. */
    record Survey() implements Call {}

    /** Lands only where there is no object. */
    record Create(Document body) implements Call {}

    /** The resource version is given for an object that is not Drover's yet. */
    record Update(Document body, String uid, @Nullable String resourceVersion) implements Call {}

    /** Rewrites who owns which field, and nothing else. */
    record TakeOver(String uid, String resourceVersion, String managedFields) implements Call {}

    record Delete(String uid, String resourceVersion) implements Call {}

    /** Takes Drover's marks off, and leaves the object. */
    record Release(String uid, String resourceVersion) implements Call {}
}
