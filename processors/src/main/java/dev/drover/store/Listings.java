package dev.drover.store;

import dev.drover.model.Catalog;
import dev.drover.model.Kind;
import dev.drover.model.Resource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Which kinds the hub serves, and how far the listing of each has come. */
final class Listings {
    private final List<Kind> steering;
    private final Map<Kind, Listing> byKind = new ConcurrentHashMap<>();
    private final Set<Kind> everListed = ConcurrentHashMap.newKeySet();
    private volatile Catalog catalog = Catalog.EMPTY;
    private volatile boolean isSettled;
    private volatile List<Resource> unlisted = List.of();

    Listings(List<Kind> steering) {
        this.steering = steering;
    }

    Catalog catalog() {
        return catalog;
    }

    synchronized void setCatalog(Catalog catalog) {
        isSettled = isSettled && isSettledBy(catalog); // So that it never holds for a kind that is not listed.
        unlisted = unlistedIn(catalog);
        this.catalog = catalog;
        isSettled = isSettledBy(catalog);
    }

    Listing of(Kind kind) {
        return byKind.getOrDefault(kind, Listing.PENDING);
    }

    /** Says whether that is news. */
    synchronized boolean set(Kind kind, Listing listing) {
        if (listing.isComplete()) {
            everListed.add(kind);
        }
        boolean isNews = !listing.equals(byKind.put(kind, listing));
        isSettled = isSettledBy(catalog);
        unlisted = unlistedIn(catalog);
        return isNews;
    }

    boolean wasEverComplete(Kind kind) {
        return everListed.contains(kind);
    }

    List<Resource> unlisted() {
        return unlisted;
    }

    boolean isSteeringComplete() {
        return isSettled || areSteeringKindsListed();
    }

    boolean isSettled() {
        return isSettled;
    }

    private List<Resource> unlistedIn(Catalog kinds) {
        return kinds.resources().values().stream()
                .filter(resource -> !of(resource.kind()).isComplete())
                .toList();
    }

    private boolean areSteeringKindsListed() {
        return steering.stream().allMatch(kind -> of(kind).isComplete());
    }

    private boolean isSettledBy(Catalog kinds) {
        return areSteeringKindsListed() && kinds.resources().keySet().stream().noneMatch(kind -> of(kind).isPending());
    }
}
