package dev.drover.kubestellar;

import static dev.drover.Fixtures.hubObject;

import dev.drover.Fixtures;
import dev.drover.model.Catalog;
import dev.drover.model.Choice;
import dev.drover.model.Dialects;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Resource;
import dev.drover.model.Subject;
import dev.drover.plan.Brake;
import dev.drover.store.FleetView;
import dev.drover.store.HubStore;
import dev.drover.store.Listing;
import dev.drover.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A store that serves the dialect, filled by hand. */
final class Hubs {
    static final String POLICY = Kinds.POLICY + "//p";
    static final String PLACEMENT = Kinds.PLACEMENT + "//p";

    private static final Set<String> CLUSTER_SCOPED = Set.of("Namespace", "ClusterRole", "APIService", "FlowSchema");

    final KubeStellarDialect dialect = new KubeStellarDialect();
    final Store store =
            new Store("hub-1", new Store.Caution(false, Brake.Limits.OFF), new Dialects(List.of(dialect)), () -> 0);
    final HubStore hub = store.hub();

    Hubs() {
        hub.dialects().steeringKinds().forEach(kind -> hub.setListing(kind, Listing.COMPLETE));
    }

    /** Also has the hub serve its kind, fully listed. */
    HubObject put(String id, String fields) {
        HubObject object = hubObject(id, fields);
        Kind kind = object.key().kind();
        Map<Kind, Resource> resources = new HashMap<>(hub.catalog().resources());
        resources.put(kind, Fixtures.resource(kind, !CLUSTER_SCOPED.contains(kind.name())));
        hub.setListing(kind, Listing.COMPLETE);
        hub.setCatalog(new Catalog(resources, Set.of()));
        hub.put(object);
        return object;
    }

    Subject subject(String id, String fields) {
        return hub.subject(put(id, fields)).orElseThrow();
    }

    BindingPolicy policy(String id, String spec) {
        return BindingPolicy.find(hub, put(id, "spec: " + spec).key()).orElseThrow();
    }

    Choice choose(BindingPolicy policy) {
        return policy.choose(new FleetView(store, policy, hub, Set.of()));
    }
}
