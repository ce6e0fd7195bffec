package dev.drover.itest.convergence.model;

import dev.drover.itest.support.ObjectRef;
import java.util.List;
import java.util.TreeMap;

/** One step of the convergence test: a change, a fault, a wait or a checkpoint. */
public sealed interface TestStep {
    /** Takes the hub through these states, with one request for each. */
    record Change(String what, List<HubModel> states) implements TestStep {
        @Override
        public String toString() {
            return what;
        }
    }

    /**
     * Changes an edge as its admin might, without Drover.
     *
     * @param near a hub object or a free name; if the edge has nothing suitable under it, the step does nothing
     */
    record EdgeAction(EdgeActionType how, String edge, ObjectRef near) implements TestStep {
        @Override
        public String toString() {
            return how + " " + new CopyId(edge, near);
        }
    }

    enum EdgeActionType {
        DRIFT,
        ADD_A_NOTE,
        REPORT_READY,
        REPORT_UNREADY,
        DELETE,
        EXPIRE_AN_ENDED_JOB,
        CREATE_UNMANAGED,
        CREATE_OTHER_HUBS_COPY,
        CREATE_CHILD,
        REPLACE_WITH_UNMANAGED
    }

    /** Ends a Job's copy on each of these edges where it is running. */
    record EndJob(JobResult end, ObjectRef job, List<String> edges) implements TestStep {}

    /** Makes these writes in a revision round, and waits until the fleet rests at the expected state. */
    record RevisionStep(String what, List<Write> writes, ExpectedRevisions expected) implements TestStep {
        @Override
        public String toString() {
            return "revision round: " + what + " -> " + new TreeMap<>(expected.edgeRevisions());
        }
    }

    /** One request to the hub or to an edge. */
    record Write(Verb verb, String cluster, ObjectRef ref, String yaml) {
        public enum Verb {
            APPLY,
            PATCH,
            DELETE
        }
    }

    /** Deletes an edge's ledger. */
    record LoseLedger(String edge) implements TestStep {}

    /**
     * Takes a backup of the hub, whatever Drover is doing.
     *
     * @param lastStep the highest step that has written a body so far
     */
    record BackUp(int lastStep) implements TestStep {}

    /** Restores the last backup, which holds this model, on a fleet that was settled at the last checkpoint. */
    record Restore(HubModel model) implements TestStep {
        @Override
        public String toString() {
            return "Restore";
        }
    }

    /** Waits until the edges that are ahead of the restored hub say so, and the fleet is quiet. */
    record AwaitHubBehind() implements TestStep {}

    /** Runs {@code drover release}. */
    record Release() implements TestStep {}

    /** Runs {@code drover release} if the brake is engaged on a settled fleet. All held deletions must then happen. */
    record IdleRelease() implements TestStep {}

    /** Kills Drover or an API server with SIGKILL. */
    record Stop(String what) implements TestStep {}

    /** Starts Drover or an API server again. The step waits for an API server, but not for Drover. */
    record Start(String what) implements TestStep {}

    /** Cuts a pull edge's agent off from the hub, while the edge itself keeps running. */
    record Isolate(Isolation how, String edge) implements TestStep {
        public boolean isNetworkFault() {
            return how != Isolation.KILL_THE_AGENT;
        }

        public boolean overlaps(Isolate other) {
            return edge.equals(other.edge) && isNetworkFault() == other.isNetworkFault();
        }
    }

    enum Isolation {
        KILL_THE_AGENT,
        CUT_THE_CONNECTION,
        SILENCE_THE_CONNECTION
    }

    /** Ends an isolation, and does not wait for the agent. */
    record EndIsolation(Isolate what) implements TestStep {}

    /** Lets Drover get part of the way. Waits for so many writes in the fleet, or a little over the grace period. */
    record AwaitWrites(int writes) implements TestStep {}

    /** Waits until the hub shows a stopped or isolated edge as not Ready. */
    record AwaitUnreachable(String edge) implements TestStep {}

    /** Waits until the fleet matches the model and has no more writes. Every process runs by then. */
    record Checkpoint() implements TestStep {}

    /** Kills and starts Drover and the agents on a settled fleet, which must get no write. */
    record IdleRestart() implements TestStep {}

    /** Deletes a policy and creates it under another name on a settled fleet, which must move nothing. */
    record IdleRename(Change change) implements TestStep {}
}
