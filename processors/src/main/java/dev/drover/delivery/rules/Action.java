package dev.drover.delivery.rules;

import dev.drover.core.HeaderCases;
import dev.drover.core.Problem;
import dev.drover.core.WireName;
import dev.drover.core.copy.DesiredState.Put;
import dev.drover.core.copy.JobRun;
import dev.drover.core.team.PodSecurityLevel;
import dev.drover.delivery.fields.ClientSideMerge;
import dev.drover.delivery.fields.UnknownFields;
import org.jspecify.annotations.Nullable;

/** The next step that brings one copy to its desired state: a request to the edge, a wait, or nothing. */
@HeaderCases("DroverAction")
public sealed interface Action {
    /** What a copy can be waiting for. */
    @HeaderCases("DroverNeed")
    enum Need {
        /** The copy waits for a connection to its edge. */
        EDGE,
        /** The copy waits until its kind is served by the edge, recorded in the ledger, and listed. */
        KIND,
        NAMESPACE,
        /** A team's copy waits until the team's Namespace and RoleBinding are as its EdgeGrant says. */
        TEAM_ACCESS,
        /** A Job waits until the edge's ledger records the intent to create it. */
        JOB_RECORD,
        /** The copy waits for a rollout's next evaluation. That comes within moments, so no problem is shown. */
        ROLLOUT_ADMISSION,

        /** Something on the edge keeps changing the copy, and Drover is pausing between corrections. */
        DRIFT_BACKOFF,
        /** The copy waits for something that no event announces, so it is retried with backoff. */
        TIME
    }

    /** The copy has its desired state, apart from any dropped fields that the problem names. */
    @WireName("InSync")
    record InSync(@Nullable Problem dropped) implements Action {}

    /**
     * The edge has a Namespace of this name that Drover does not own. Drover uses it as it is.
     *
     * @param isOpenToTeam whether the edge has labelled it for this hub's team, and it enforces the grant's level
     */
    @WireName("UseExistingNamespace")
    record UseExistingNamespace(boolean isOpenToTeam) implements Action {}

    /** There is nothing to do until something changes. */
    @WireName("NoOp")
    record NoOp(@Nullable Problem problem) implements Action {}

    @WireName("Wait")
    record Wait(Need need, @Nullable Problem problem) implements Action {}

    /** One request to the edge. A write carries a precondition, so it cannot land on another object of that name. */
    sealed interface Call extends Action {}

    /** Reads the object that has the copy's name, because the watch shows only the objects that Drover owns. */
    @WireName("Inspect")
    record Get() implements Call {}

    /** Lists the objects in a Namespace, or the custom objects of a CRD. */
    @WireName("Survey")
    record ListContents() implements Call {}

    /** Asks in a dry run whether the edge would create the copy if its name were free. */
    @WireName("Vet")
    record DryRunCreate(Put put) implements Call {}

    /** Finds the rendered fields that the edge's schema lacks. Reuses the known result if the schema is unchanged. */
    @WireName("ReadSchema")
    record ReadSchema(Put put, UnknownFields known) implements Call {}

    /** Asks the edge whether a Job of this name has existed since the resource version in the ledger's intent. */
    @WireName("TraceJob")
    record TraceJob(JobRun run) implements Call {}

    /** A request that changes the edge. */
    sealed interface Write extends Call {}

    /**
     * Creates the copy, and fails if an object of that name exists.
     *
     * @param repeatsKeys whether a list repeats a key, so that server-side apply would refuse the copy
     */
    @WireName("Create")
    record Create(Put put, boolean repeatsKeys) implements Write {
        public Create(Put put) {
            this(put, false);
        }
    }

    /**
     * Updates an object to the rendered copy.
     *
     * @param resourceVersion the object's version as observed, so that a delayed request fails if another process has
     *     written the object meanwhile
     * @param merge null for a server-side apply
     */
    @WireName("Update")
    record Update(
            Put put,
            String uid,
            @Nullable String resourceVersion,
            boolean isAdoption,
            @Nullable ClientSideMerge merge) implements Write {
        public Update(Put put, String uid, @Nullable String resourceVersion) {
            this(put, uid, resourceVersion, resourceVersion != null, null);
        }
    }

    /**
     * Updates the annotations that record a copy's deletion policy and its policies, and changes nothing else.
     *
     * @param count the counter value that the copy was seen to carry, or 0. The write fails if that has changed
     */
    @WireName("Mark")
    record PatchAnnotations(Put put, String uid, long count) implements Write {}

    /** Labels an object as Drover's that createOnly keeps from being updated. It gets no hash, as it is no render. */
    @WireName("Adopt")
    record Adopt(Put put, String uid, String resourceVersion) implements Write {}

    /** Rewrites {@code managedFields}, and nothing else. */
    @WireName("TakeOver")
    record TakeOverFields(String uid, String resourceVersion, String managedFields) implements Write {}

    /** Raises the Pod Security level of an unowned Namespace that the edge has opened to a team. */
    @WireName("EnforcePodSecurity")
    record EnforcePodSecurity(String uid, String resourceVersion, PodSecurityLevel level) implements Write {}

    @WireName("Delete")
    record Delete(String uid, String resourceVersion) implements Write {}

    /** Removes Drover's labels and annotations, and leaves the object on the edge. */
    @WireName("Release")
    record Release(String uid, String resourceVersion) implements Write {}
}
