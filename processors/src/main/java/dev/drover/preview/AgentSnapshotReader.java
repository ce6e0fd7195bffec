package dev.drover.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.PodReader;
import dev.drover.delivery.rules.Action;
import java.util.Optional;

/** Gives a preview what the agents of one transport have reported about their edges. */
public interface AgentSnapshotReader {
    /** Loads the agents' last reports into the caches, once. */
    void read();

    /** Returns the action that {@code desired} needs, and records how the copy stands against {@code recorded}. */
    Action plan(CopyKey copy, DesiredState desired, DesiredState recorded);

    /** Answers with the pod diagnoses that the agents have reported. */
    PodReader pods();

    /** The copy as it was last sent to its agent. */
    Optional<ObjectNode> lastSent(CopyKey copy);
}
