package dev.drover.hub;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.state.HubCache;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Reads from the hub itself, past the cache. */
public interface HubReader {
    /**
     * A new store with every policy and edge, and with these objects, their Namespaces and what may depend on them, as
     * far as they exist. It never fails: a kind that could not be read has a failed listing.
     */
    CompletableFuture<HubCache> snapshot(Collection<ObjectKey> objects);

    /** An object's content in another of the versions that the hub serves. */
    CompletableFuture<CanonicalJson> inVersion(ObjectKey object, String version);

    /** The Secrets in which Helm records the revisions of a release that no later one has superseded. */
    CompletableFuture<List<ObjectNode>> helmRecords(String namespace, String release);
}
