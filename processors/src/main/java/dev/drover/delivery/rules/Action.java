package dev.drover.delivery.rules;

import dev.drover.core.Problem;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.JobRun;
import dev.drover.delivery.fields.ClientSideMerge;
import dev.drover.delivery.fields.UnknownFields;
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
        /** The ledger's word that this Job is about to be created. */
        INTENT,
        /** A rollout's word on its edge. That comes within moments, so it is no problem yet. */
        TURN,

        /** The end of a pause in a fight over the copy. */
        CALM,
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

    /** Asks whether the edge would create the copy if its name were free. It stores nothing. */
    record Vet(DesiredState.Put put) implements Call {}

    /** Finds the render's fields that the edge's schema lacks. The known ones stand if the schema is unchanged. */
    record ReadSchema(DesiredState.Put put, UnknownFields known) implements Call {}

    /**
     * Asks the edge whether a Job of this name has existed at any time since a resource version.
     *
     * @param run the ledger's intent, which has that version
     */
    record TraceJob(JobRun run) implements Call {}

    /** A request that changes the edge. */
    sealed interface Write extends Call {}

    /**
     * Lands only where there is no object.
     *
     * @param repeatsKeys whether the copy must be created without server-side apply, which would refuse it
     */
    record Create(DesiredState.Put put, boolean repeatsKeys) implements Write {
        public Create(DesiredState.Put put) {
            this(put, false);
        }
    }

    /**
     * Changes an object into the copy.
     *
     * @param resourceVersion that of the object as it was seen. A request that is delayed on its way, until after
     *     another process has written the object, then fails
     * @param merge null for a server-side apply
     */
    record Update(
            DesiredState.Put put,
            String uid,
            @Nullable String resourceVersion,
            boolean isAdoption,
            @Nullable ClientSideMerge merge)
            implements Write {
        public Update(DesiredState.Put put, String uid, @Nullable String resourceVersion) {
            this(put, uid, resourceVersion, resourceVersion != null, null);
        }
    }

    /**
     * Brings a copy's records up to date, its removal rule among them, and changes nothing else.
     *
     * @param count the one that the copy was seen to carry, or 0. The write fails if the copy has another by then
     */
    record Mark(DesiredState.Put put, String uid, long count) implements Write {}

    /** Puts Drover's marks on an object that createOnly keeps from being updated. It gets no hash, being no render. */
    record Adopt(DesiredState.Put put, String uid, String resourceVersion) implements Write {}

    /** Rewrites who owns which field, and nothing else. */
    record TakeOver(String uid, String resourceVersion, String managedFields) implements Write {}

    record Delete(String uid, String resourceVersion) implements Write {}

    /** Takes Drover's marks off, and leaves the object. */
    record Release(String uid, String resourceVersion) implements Write {}
}
