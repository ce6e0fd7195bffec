package dev.drover.gateway.api;

import java.util.List;
import java.util.function.BiConsumer;

/** Reads {@link AgentSessions#snapshot} from the running Drover, for a command. */
@FunctionalInterface
public interface GatewaySnapshots {

    /**
     * Passes each edge that the gateway has a snapshot of to the consumer, one at a time, and returns after the last.
     * Throws a {@code DroverException} that names the cause if the gateway cannot be read.
     */
    void read(List<String> edges, BiConsumer<String, byte[]> consumer);
}
