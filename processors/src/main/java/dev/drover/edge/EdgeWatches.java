package dev.drover.edge;

import dev.drover.kube.ApiServer;
import dev.drover.kube.Ledger;
import dev.drover.kube.Watch;
import dev.drover.model.Catalog;
import dev.drover.model.DroverException;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.Resource;
import dev.drover.store.Event;
import dev.drover.store.Listing;
import dev.drover.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps one watch, filtered by the hub's label, on each kind in one edge's ledger. */
public final class EdgeWatches {
    private final Store store;
    private final String edge;
    private final Commons commons;
    private final Map<Kind, Watch> watches = new HashMap<>();
    private final StorageClassWatch storageClasses = new StorageClassWatch();

    public EdgeWatches(Store store, String edge, Commons commons) {
        this.store = store;
        this.edge = edge;
        this.commons = commons;
    }

    public synchronized boolean isAnyBroken() {
        return watches.values().stream().anyMatch(Watch::isBroken);
    }

    /** Starts a watch on each kind that has none that works. */
    public synchronized void follow(ApiServer server, Catalog catalog, Map<Kind, Ledger.Entry> kinds) {
        if (kinds.containsKey(Kind.CLAIM)) {
            storageClasses.follow(server, catalog);
        }
        kinds.forEach((kind, noted) -> {
            Resource resource = catalog.find(kind).orElse(null);
            if (resource == null) {
                stop(kind);
                if (catalog.failedGroups().contains(kind.group())) {
                    intake(kind, noted).failed(new DroverException("its API group is unavailable"));
                } else {
                    intake(kind, noted).listed(Set.of());
                }
                return;
            }
            String version = catalog.serves(kind, noted.version()) ? noted.version() : resource.preferredVersion();
            Watch watch = watches.get(kind);
            if (watch == null || watch.isBroken() || !watch.version().equals(version)) {
                stop(kind);
                EdgeIntake intake = intake(kind, new Ledger.Entry(version, noted.isCustom()));
                // A failure stays on show while it is tried again.
                if (store.edges()
                        .get(edge)
                        .watched(kind)
                        .map(each -> each.listing().problem())
                        .isEmpty()) {
                    intake.announce(Listing.PENDING);
                }
                Watch.Listener listener = kind.equals(Kind.CLAIM) ? storageClasses.attach(intake) : intake;
                watches.put(kind, Watch.start(server, resource, version, Map.of(Marks.HUB, store.hubId()), listener));
            }
        });
    }

    /** Tells the copies of a kind that cannot be watched, since the ledger could not be told of it first. */
    synchronized void refuse(Kind kind, Ledger.Entry entry, Throwable cause) {
        if (!watches.containsKey(kind)) {
            intake(kind, entry).fail("the edge's ledger cannot be written", cause);
        }
    }

    private EdgeIntake intake(Kind kind, Ledger.Entry entry) {
        return new EdgeIntake(store, new Event.EdgeKind(edge, kind), entry, commons);
    }

    private void stop(Kind kind) {
        Optional.ofNullable(watches.remove(kind)).ifPresent(Watch::close);
        if (kind.equals(Kind.CLAIM)) {
            storageClasses.detach();
        }
    }

    public synchronized void stopAll() {
        List.copyOf(watches.keySet()).forEach(this::stop);
        storageClasses.stop();
    }
}
