package dev.drover.state;

import java.util.Optional;

/** Tells whether every write to an edge is forbidden, Drover's own ledger included, and why. */
public final class WriteFreeze {
    private final boolean isObserving;
    private final RestoreGuard restoreGuard;

    public WriteFreeze(boolean isObserving, RestoreGuard restoreGuard) {
        this.isObserving = isObserving;
        this.restoreGuard = restoreGuard;
    }

    /** Whether Drover runs with {@code --observe}, which freezes every edge. */
    public boolean isObserving() {
        return isObserving;
    }

    public Optional<String> reason(String edge) {
        if (isObserving) {
            return Optional.of("Drover runs with --observe");
        }
        return restoreGuard.isBehind(edge)
                ? Optional.of("the hub is behind this edge, as after a restore; see HubBehind")
                : Optional.empty();
    }
}
