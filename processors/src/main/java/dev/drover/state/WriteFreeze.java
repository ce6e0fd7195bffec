package dev.drover.state;

import java.util.Optional;

/** Tells whether every write to an edge is forbidden, Drover's own ledger included, and why. */
public record WriteFreeze(boolean isObserving, RestoreGuard restoreGuard) {

    public Optional<String> reason(String edge) {
        if (isObserving) {
            return Optional.of("Drover runs with --observe");
        }
        return restoreGuard.isBehind(edge)
                ? Optional.of("the hub is behind this edge, as after a restore; see HubBehind")
                : Optional.empty();
    }
}
