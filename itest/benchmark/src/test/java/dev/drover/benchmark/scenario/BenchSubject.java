package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.process.BenchProcess;

/** What gets the hub's objects onto the edges. Its two acts return at once, since the simulator stops the clock. */
interface BenchSubject extends AutoCloseable {
    void fanOut();

    /** Takes the hub's answer to an edit. */
    void edited(ObjectNode object);

    /** Fails if there is no point in waiting for it. */
    void requireWell();

    BenchProcess program();

    @Override
    void close();
}
