package dev.drover.itest.scale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.atomic.LongAdder;

/** What all simulated edges have served since the simulator started, and what is open now. */
record Counters(LongAdder writes, LongAdder reads, LongAdder handshakes, LongAdder connections, LongAdder watches) {
    Counters() {
        this(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder());
    }

    ObjectNode toJson() {
        return Trees.object()
                .put("writes", writes.sum())
                .put("reads", reads.sum())
                .put("handshakes", handshakes.sum())
                .put("connections", connections.sum())
                .put("watches", watches.sum());
    }
}
