package dev.drover.delivery.rules;

import dev.drover.core.HeaderCases;
import dev.drover.core.Problem;
import dev.drover.core.WireName;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.JobRun;
import dev.drover.delivery.fields.ClientSideMerge;
import dev.drover.delivery.fields.UnknownFields;
import org.jspecify.annotations.Nullable;

/** The one thing to do next about a copy. Every write names the object that it may land on. */
@HeaderCases("DroverAction")
public sealed interface Action {
    /** What a copy can be waiting for. */
    @HeaderCases("DroverNeed")
    enum Need {
        /** A connection to the edge. */
        EDGE,
        /** Its kind: served, noted in the ledger, and listed. */
        KIND,
        NAMESPACE,
        /** The ledger's word that this Job is about to be created. */
        JOB_RECORD,
        /** A rollout's word on its edge. That comes within moments, so it is no problem yet. */
        ROLLOUT_ADMISSION,

        /** The end of a pause in a fight over the copy. */
        DRIFT_BACKOFF,
        /** Something that no event announces, so it looks again later. */
        TIME
    }

    /** The copy is as ordered, but for the fields that the problem names. */
    @WireName("InSync")
    record Right(@Nullable Problem dropped) implements Action {}

    /** A Namespace that Drover does not own is there, and is used as it is. */
    @WireName("UseExistingNamespace")
    record Borrow() implements Action {}

    /** There is nothing to do until something changes. */
    @WireName("NoOp")
    record Rest(@Nullable Problem problem) implements Action {}

    @WireName("Wait")
    record Wait(Need need, @Nullable Problem problem) implements Action {}

    /** One request to the edge. */
    sealed interface Call extends Action {}

    /** Reads the object that has the copy's name, since the watch shows only Drover's own. */
    @WireName("Inspect")
    record Inspect() implements Call {}

    /** Lists what a Namespace or CRD holds. */
    @WireName("Survey")
    record Survey() implements Call {}

    /** Asks whether the edge would create the copy if its name were free. It stores nothing. */
    @WireName("Vet")
    record Vet(DesiredState.Put put) implements Call {}

    /** Finds the render's fields that the edge's schema lacks. The known ones stand if the schema is unchanged. */
    @WireName("ReadSchema")
    record ReadSchema(DesiredState.Put put, UnknownFields known) implements Call {}

    /**
     * Asks the edge whether a Job of this name has existed at any time since a resource version.
     *
     * @param run the ledger's intent, which has that version
     */
    @WireName("TraceJob")
    record TraceJob(JobRun run) implements Call {}

    /** A request that changes the edge. */
    sealed interface Write extends Call {}

    /**
     * Lands only where there is no object.
     *
     * @param repeatsKeys whether the copy must be created without server-side apply, which would refuse it
     */
    @WireName("Create")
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
    @WireName("Update")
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
    @WireName("Mark")
    record Mark(DesiredState.Put put, String uid, long count) implements Write {}

    /** Puts Drover's marks on an object that createOnly keeps from being updated. It gets no hash, being no render. */
    @WireName("Adopt")
    record Adopt(DesiredState.Put put, String uid, String resourceVersion) implements Write {}

    /** Rewrites who owns which field, and nothing else. */
    @WireName("TakeOver")
    record TakeOver(String uid, String resourceVersion, String managedFields) implements Write {}

    @WireName("Delete")
    record Delete(String uid, String resourceVersion) implements Write {}

    /** Takes Drover's marks off, and leaves the object. */
    @WireName("Release")
    record Release(String uid, String resourceVersion) implements Write {}
}
