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
 * How the hub would differ once some manifests were applied.
 *
 * @param catalog with the kinds that their CRDs define
 * @param objects those that would be new or changed
 * @param caveats where that is not known exactly
 */
record HubOverlay(ApiDiscovery catalog, Map<ObjectKey, HubObject> objects, List<String> caveats) {
    /** Reads the hub as it would be. Only a stored object can be converted, so these keep their fields. */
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
                HubObject staged = objects.get(key);
                return staged == null
                        ? hub.inVersion(key, version)
                        : CompletableFuture.completedFuture(CanonicalJson.of(staged.content()
                                .tree()
                                .put("apiVersion", key.kind().apiVersion(version))));
            }
        };
    }
}
