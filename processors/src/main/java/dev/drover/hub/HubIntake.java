package dev.drover.hub;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.Failures;
import dev.drover.kube.Watch;
import dev.drover.model.Catalog;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Reason;
import dev.drover.model.Text;
import dev.drover.store.Event;
import dev.drover.store.Listing;
import dev.drover.store.Store;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts what the watch of one hub kind shows into the store, and tells the routes. */
public final class HubIntake implements Watch.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(HubIntake.class);

    private final Store store;
    private final Kind kind;

    public HubIntake(Store store, Kind kind) {
        this.store = store;
        this.kind = kind;
    }

    /** Puts the hub's discovery into the store, and tells the routes of the policies that this changes. */
    public static void serve(Store store, Catalog served) {
        store.hub()
                .setServedKinds(served)
                .forEach(policy -> store.hubFeed().publish(new Event.OfObject(Event.Type.CHANGED, policy)));
    }

    @Override
    public void saw(ObjectKey key, ObjectNode object) {
        store.hub().put(HubObject.of(object)).ifPresent(type -> store.hubFeed().publish(new Event.OfObject(type, key)));
    }

    @Override
    public void gone(ObjectKey key) {
        store.hub().remove(key);
        store.hubFeed().publish(new Event.OfObject(Event.Type.CHANGED, key));
    }

    @Override
    public void listed(Set<ObjectKey> keys) {
        store.hub().keys(kind).stream().filter(key -> !keys.contains(key)).forEach(this::gone);
        store.hub().setListing(kind, Listing.COMPLETE);
        store.hubFeed().publish(new Event.OfKind(kind));
    }

    @Override
    public void failed(Throwable cause) {
        if (store.hub().setListing(kind, failure(kind, cause))) {
            LOG.warn("Copies of {} stay as they are: {}", kind, Text.oneLine(Failures.describe(cause)));
            store.hubFeed().publish(new Event.OfKind(kind));
        }
    }

    static Listing failure(Kind kind, Throwable cause) {
        return Listing.failed(Reason.HELD, "the hub cannot list " + kind + ": " + Failures.describe(cause));
    }
}
