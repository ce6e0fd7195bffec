package dev.drover.hub;

import static dev.drover.core.ProblemReason.HELD;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.watch.ListWatch;
import dev.drover.state.CacheSyncState;
import dev.drover.state.ChangeEvent;
import dev.drover.state.ChangeEvent.OfObject;
import dev.drover.state.HubCache;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the events of the watch of one hub kind into {@link HubCache}, and publishes them for hub.yaml. */
public record HubEventHandler(HubCache hub, Kind kind) implements ListWatch.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(HubEventHandler.class);

    /** Puts the hub's discovery into the cache, and publishes a change of each policy that this affects. */
    public static void publishServedKinds(HubCache hub, ApiDiscovery served) {
        hub.setServedKinds(served)
                .forEach(policy -> hub.changes().publish(new OfObject(ChangeEvent.Type.CHANGED, policy)));
    }

    @Override
    public void onUpsert(ObjectKey key, ObjectNode object) {
        hub.observe(HubObject.of(object)).ifPresent(type -> hub.changes().publish(new OfObject(type, key)));
    }

    @Override
    public void onDelete(ObjectKey key) {
        hub.remove(key);
        hub.changes().publish(new OfObject(ChangeEvent.Type.CHANGED, key));
    }

    @Override
    public void onSynced(Set<ObjectKey> keys) {
        hub.keys(kind).stream().filter(key -> !keys.contains(key)).forEach(this::onDelete);
        hub.setListing(kind, CacheSyncState.COMPLETE);
        hub.changes().publish(new ChangeEvent.OfKind(kind));
    }

    @Override
    public void onFailure(Throwable cause) {
        if (hub.setListing(kind, failure(kind, cause))) {
            LOG.warn("Copies of {} stay as they are: {}", kind, MessageText.oneLine(ClientExceptions.describe(cause)));
            hub.changes().publish(new ChangeEvent.OfKind(kind));
        }
    }

    static CacheSyncState failure(Kind kind, Throwable cause) {
        return CacheSyncState.failed(HELD, "the hub cannot list " + kind + ": " + ClientExceptions.describe(cause));
    }
}
