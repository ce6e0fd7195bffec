package dev.drover.edge;

import dev.drover.core.EdgeHealth;

/** Reports a fault in an edge's Secret or EdgeCluster. Waiting will not mend it, so the edge is not Ready at once. */
public final class EdgeConfigurationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    EdgeConfigurationException(String reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    public EdgeHealth health() {
        return new EdgeHealth(EdgeHealth.State.DOWN, reason, String.valueOf(getMessage()));
    }
}
