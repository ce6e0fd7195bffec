package dev.drover.state;

import java.util.Optional;

/**
 * Tells whether every write to an edge is forbidden, its ledger included, and why.
 *
 * @param isObserving whether Drover runs with {@code --observe}, which freezes every edge
 */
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
