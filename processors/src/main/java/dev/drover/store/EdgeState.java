package dev.drover.store;

import dev.drover.model.Catalog;
import dev.drover.model.Health;
import dev.drover.model.Kind;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What is known of one edge, its copies aside.
 *
 * @param version its Kubernetes version; empty before the first contact
 * @param isConnected whether the last probe succeeded
 * @param kinds those in its ledger, and those that could not be put there
 */
public record EdgeState(Health health, String version, boolean isConnected, Catalog catalog, Map<Kind, Watched> kinds) {
    public static final EdgeState UNHEARD = new EdgeState(Health.UNHEARD, "", false, Catalog.EMPTY, Map.of());

    public record Watched(String version, boolean isCustom, Listing listing) {}

    public EdgeState {
        kinds = Map.copyOf(kinds);
    }

    public Optional<Watched> watched(Kind kind) {
        return Optional.ofNullable(kinds.get(kind));
    }

    /** Whether the store has every copy that the edge holds. */
    public boolean isFullyListed() {
        return isConnected
                && kinds.values().stream().allMatch(watched -> watched.listing().isComplete());
    }

    public EdgeState with(Health next) {
        return new EdgeState(next, version, isConnected, catalog, kinds);
    }

    public EdgeState with(Catalog next, String nextVersion) {
        return new EdgeState(health, nextVersion, isConnected, next, kinds);
    }

    public EdgeState with(Kind kind, Watched watched) {
        Map<Kind, Watched> next = new HashMap<>(kinds);
        next.put(kind, watched);
        return new EdgeState(health, version, isConnected, catalog, next);
    }

    public EdgeState connected(boolean next) {
        return new EdgeState(health, version, next, catalog, kinds);
    }
}
