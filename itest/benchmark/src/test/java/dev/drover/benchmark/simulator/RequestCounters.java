package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.JsonBytes;
import java.util.concurrent.atomic.LongAdder;

/** Counts the requests that all simulated edges have served, and their open connections and watches. */
record RequestCounters(
        LongAdder writes, LongAdder reads, LongAdder handshakes, LongAdder connections, LongAdder watches) {
    RequestCounters() {
        this(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder());
    }

    ObjectNode toJson() {
        return JsonBytes.object()
                .put("writes", writes.sum())
                .put("reads", reads.sum())
                .put("handshakes", handshakes.sum())
                .put("connections", connections.sum())
                .put("watches", watches.sum());
    }
}
