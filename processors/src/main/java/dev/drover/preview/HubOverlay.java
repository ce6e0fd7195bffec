package dev.drover.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.hub.HubReader;
import dev.drover.state.HubCache;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * How the hub would differ once a user's manifests were applied.
 *
 * @param discovery the hub's, with the kinds that the manifests' CRDs define
 * @param objects the objects that would be new or changed
 * @param caveats lines that say where the effect is not known exactly
 */
record HubOverlay(ApiDiscovery discovery, Map<ObjectKey, HubObject> objects, List<String> caveats) {
    /** Reads the hub as it would be. The hub converts only stored objects, so overlaid ones keep their fields. */
    HubReader over(HubReader hub) {
        return new HubReader() {
            @Override
            public CompletableFuture<HubCache> snapshot(Collection<ObjectKey> keys) {
                return hub.snapshot(keys);
            }

            @Override
            public CompletableFuture<List<ObjectNode>> helmRecords(String namespace, String release) {
                return hub.helmRecords(namespace, release);
            }

            @Override
            public CompletableFuture<CanonicalJson> inVersion(ObjectKey key, String version) {
                HubObject overlaid = objects.get(key);
                return overlaid == null
                        ? hub.inVersion(key, version)
                        : CompletableFuture.completedFuture(CanonicalJson.of(overlaid.content()
                                .tree()
                                .put("apiVersion", key.kind().apiVersion(version))));
            }
        };
    }
}
