package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.process.BenchProcess;

/**
 * Brings the hub's objects to the simulated edges, and is either Drover or the floor. No method waits for the copies to
 * arrive, since the simulator tells when they have.
 */
interface BenchSubject extends AutoCloseable {
    void fanOut();

    /** Is called with the object as the hub has stored it after an edit. */
    void onEdited(ObjectNode object);

    /** Fails if the subject has crashed or has had an error, so that waiting for it is pointless. */
    void requireHealthy();

    BenchProcess process();

    @Override
    void close();
}
