package dev.drover.edge;

import dev.drover.model.Health;

/** Something is wrong with an edge that waiting will not mend, so it is not Ready at once. */
final class Unusable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    Unusable(String reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    Health health() {
        return new Health(Health.State.DOWN, reason, String.valueOf(getMessage()));
    }
}
