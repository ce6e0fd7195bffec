package dev.drover.itest.convergence.model;

import dev.drover.itest.support.ObjectRef;
import java.util.List;

/** One step of a run. */
public sealed interface TestStep {
    /** Takes the hub through these states, with one request for each. */
    record Change(String what, List<HubModel> states) implements TestStep {
        @Override
        public String toString() {
            return what;
        }
    }

    /**
     * Something that an edge's admin does behind Drover's back.
     *
     * @param near a hub object or a free name; if the edge has nothing suitable there, the move does nothing
     */
    record Meddle(Meddling how, String edge, ObjectRef near) implements TestStep {
        @Override
        public String toString() {
            return how + " " + new CopyId(edge, near);
        }
    }

    enum Meddling {
        DRIFT,
        ADD_A_NOTE,
        REPORT_READY,
        REPORT_UNREADY,
        DELETE,
        EXPIRE_AN_ENDED_JOB,
        PLANT,
        PLANT_ANOTHER_HUBS,
        PLANT_A_CHILD,
        SWAP_FOR_A_STRANGER
    }

    /** Ends a Job's copy on each of these edges where it is running. */
    record EndJob(JobResult end, ObjectRef job, List<String> edges) implements TestStep {}

    /** Deletes an edge's ledger. */
    record LoseLedger(String edge) implements TestStep {}

    /**
     * Takes a backup of the hub, whatever Drover is doing.
     *
     * @param lastStep the highest step that has written a body so far
     */
    record BackUp(int lastStep) implements TestStep {}

    /** Restores that backup, which holds this world, on a fleet that was settled at the last checkpoint. */
    record Restore(HubModel world) implements TestStep {
        @Override
        public String toString() {
            return "Restore";
        }
    }

    /** Waits until the edges that are ahead of the restored hub say so, and the fleet is quiet. */
    record AwaitHubBehind() implements TestStep {}

    /** Runs {@code drover release}. */
    record Release() implements TestStep {}

    /** If the brake is engaged on a settled fleet, runs {@code drover release}, which must let all that it holds go. */
    record IdleRelease() implements TestStep {}

    /** Kills Drover or an API server with SIGKILL. */
    record Stop(String what) implements TestStep {}

    /** Starts it again. It waits for an API server, and not for Drover. */
    record Start(String what) implements TestStep {}

    /** Keeps a pull edge's agent from the hub, while the edge itself goes on. */
    record Isolate(Isolation how, String edge) implements TestStep {
        public boolean isOfTheLink() {
            return how != Isolation.KILL_THE_AGENT;
        }

        public boolean overlaps(Isolate other) {
            return edge.equals(other.edge) && isOfTheLink() == other.isOfTheLink();
        }
    }

    enum Isolation {
        KILL_THE_AGENT,
        CUT_THE_LINK,
        SILENCE_THE_LINK
    }

    /** Ends that, and does not wait for the agent. */
    record Mend(Isolate what) implements TestStep {}

    /** Lets Drover get part of the way: waits for so many writes anywhere in the fleet, or a little over the grace. */
    record Yield(int writes) implements TestStep {}

    /** Waits until the hub admits that a stopped or isolated edge is lost. */
    record Miss(String edge) implements TestStep {}

    /** Waits until the fleet is as the model says, and quiet. Everything runs by then. */
    record Checkpoint() implements TestStep {}

    /** Kills and starts Drover and the agents on a settled fleet, which must get no write. */
    record IdleRestart() implements TestStep {}

    /** Deletes a policy and creates it under another name on a settled fleet, which must move nothing. */
    record IdleRename(Change change) implements TestStep {}
}
