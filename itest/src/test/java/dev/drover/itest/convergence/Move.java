package dev.drover.itest.convergence;

import dev.drover.itest.Ref;
import java.util.List;

/** One step of a run. */
sealed interface Move {
    /** Takes the hub through these states, with one request for each. */
    record Change(String what, List<World> states) implements Move {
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
    record Meddle(Meddling how, String edge, Ref near) implements Move {
        @Override
        public String toString() {
            return how + " " + new Spot(edge, near);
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
    record EndJob(JobEnd end, Ref job, List<String> edges) implements Move {}

    /** Deletes an edge's ledger. */
    record LoseLedger(String edge) implements Move {}

    /**
     * Takes a backup of the hub, whatever Drover is doing.
     *
     * @param lastStep the highest step that has written a body so far
     */
    record BackUp(int lastStep) implements Move {}

    /** Restores that backup, which holds this world, on a fleet that was settled at the last checkpoint. */
    record Restore(World world) implements Move {
        @Override
        public String toString() {
            return "Restore";
        }
    }

    /** Waits until the edges that are ahead of the restored hub say so, and the fleet is quiet. */
    record AwaitHubBehind() implements Move {}

    /** Runs {@code drover release}. */
    record Release() implements Move {}

    /** If the brake is engaged on a settled fleet, runs {@code drover release}, which must let all that it holds go. */
    record IdleRelease() implements Move {}

    /** Kills Drover or an API server with SIGKILL. */
    record Stop(String what) implements Move {}

    /** Starts it again. It waits for an API server, and not for Drover. */
    record Start(String what) implements Move {}

    /** Keeps a pull edge's agent from the hub, while the edge itself goes on. */
    record Isolate(Isolation how, String edge) implements Move {
        boolean isOfTheLink() {
            return how != Isolation.KILL_THE_AGENT;
        }

        boolean overlaps(Isolate other) {
            return edge.equals(other.edge) && isOfTheLink() == other.isOfTheLink();
        }
    }

    enum Isolation {
        KILL_THE_AGENT,
        CUT_THE_LINK,
        SILENCE_THE_LINK
    }

    /** Ends that, and does not wait for the agent. */
    record Mend(Isolate what) implements Move {}

    /** Lets Drover get part of the way: waits for so many writes anywhere in the fleet, or a little over the grace. */
    record Yield(int writes) implements Move {}

    /** Waits until the hub admits that a stopped or isolated edge is lost. */
    record Miss(String edge) implements Move {}

    /** Waits until the fleet is as the model says, and quiet. Everything runs by then. */
    record Checkpoint() implements Move {}

    /** Kills and starts Drover and the agents on a settled fleet, which must get no write. */
    record IdleRestart() implements Move {}

    /** Deletes a policy and creates it under another name on a settled fleet, which must move nothing. */
    record IdleRename(Change change) implements Move {}
}
