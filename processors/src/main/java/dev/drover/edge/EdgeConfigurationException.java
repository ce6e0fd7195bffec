package dev.drover.edge;

import dev.drover.core.EdgeHealth;

/** Something is wrong with an edge that waiting will not mend, so it is not Ready at once. */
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
