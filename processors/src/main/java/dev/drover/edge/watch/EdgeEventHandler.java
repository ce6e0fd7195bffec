package dev.drover.edge.watch;

import static dev.drover.core.ProblemReason.FORBIDDEN;
import static dev.drover.core.ProblemReason.UNREACHABLE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.watch.ListWatch;
import dev.drover.ledger.Ledger;
import dev.drover.state.CacheSyncState;
import java.util.Set;

/** Passes the events of the watch of one kind on one edge to the {@link EdgeCacheWriter}. */
public record EdgeEventHandler(EdgeCacheWriter cache, String edge, Kind kind, Ledger.Entry entry)
        implements ListWatch.Listener {

    @Override
    public void onUpsert(ObjectKey key, ObjectNode object) {
        put(key, object, Set.of());
    }

    void put(ObjectKey key, ObjectNode object, Set<String> delayedClasses) {
        cache.put(edge, key, object, delayedClasses);
    }

    @Override
    public void onDelete(ObjectKey key) {
        cache.remove(new CopyKey(edge, key));
    }

    @Override
    public void onSynced(Set<ObjectKey> keys) {
        cache.retain(edge, kind, keys);
        cache.setSyncState(edge, kind, entry, CacheSyncState.COMPLETE);
    }

    @Override
    public void onFailure(Throwable cause) {
        recordFailure("the edge cannot list " + kind, cause);
    }

    void recordFailure(String summary, Throwable cause) {
        ProblemReason reason = ClientExceptions.isForbidden(cause) ? FORBIDDEN : UNREACHABLE;
        String message = summary + ": " + ClientExceptions.describe(cause);
        cache.setSyncState(edge, kind, entry, CacheSyncState.failed(reason, message));
    }
}
