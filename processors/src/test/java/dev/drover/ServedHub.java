package dev.drover;

import dev.drover.model.Catalog;
import dev.drover.model.Dialect;
import dev.drover.model.Dialects;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Resource;
import dev.drover.model.Subject;
import dev.drover.plan.Brake;
import dev.drover.store.HubStore;
import dev.drover.store.Listing;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A store that serves one dialect, filled by hand. Its clock moves only when it is told to. */
public class ServedHub {
    private static final Set<String> CLUSTER_SCOPED = Set.of("Namespace", "ClusterRole", "APIService", "FlowSchema");

    public final Store store;
    public final HubStore hub;
    private long now;

    public ServedHub(Dialect dialect) {
        store = new Store(
                Fixtures.HUB_ID, new Store.Caution(false, Brake.Limits.OFF), new Dialects(List.of(dialect)), () -> now);
        hub = store.hub();
        hub.dialects().steeringKinds().forEach(kind -> hub.setListing(kind, Listing.COMPLETE));
    }

    public void pass(Duration span) {
        now += span.toNanos();
    }

    /** Also has the hub serve its kind, fully listed. */
    public HubObject put(String id, String fields) {
        HubObject object = Fixtures.hubObject(id, fields);
        Kind kind = object.key().kind();
        Map<Kind, Resource> resources = new HashMap<>(hub.catalog().resources());
        resources.put(kind, Fixtures.resource(kind, !CLUSTER_SCOPED.contains(kind.name())));
        hub.setListing(kind, Listing.COMPLETE);
        hub.setCatalog(new Catalog(resources, Set.of()));
        hub.put(object);
        return object;
    }

    public Subject subject(String id, String fields) {
        return hub.subject(put(id, fields)).orElseThrow();
    }
}
