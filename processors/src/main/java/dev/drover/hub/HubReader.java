package dev.drover.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.state.HubCache;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Reads from the hub's API server directly, for decisions that must not rely on the cache. */
public interface HubReader {
    /**
     * A new cache with every policy and edge, and with these objects, their Namespaces and what may depend on them, as
     * far as they exist. The result never fails: a kind that could not be read is marked as failed.
     */
    CompletableFuture<HubCache> snapshot(Collection<ObjectKey> objects);

    /** Passes on those of these objects of one kind that exist, as they arrive and possibly on an event loop. */
    CompletableFuture<Void> readEach(Kind kind, Set<ObjectKey> keys, Consumer<HubObject> onEach);

    /** An object's content in another of the versions that the hub serves. */
    CompletableFuture<CanonicalJson> inVersion(ObjectKey object, String version);

    /** The Secrets in which Helm records the revisions of a release that no later one has superseded. */
    CompletableFuture<List<ObjectNode>> helmRecords(String namespace, String release);

    /**
     * Passes on the metadata of each Event that has a label, in any namespace. The result never fails. It is false if
     * the list is worth another try, and true if the hub has given the list or has refused it.
     */
    CompletableFuture<Boolean> eventMetadata(String label, Consumer<JsonNode> onEach);
}
