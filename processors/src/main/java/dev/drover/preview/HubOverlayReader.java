package dev.drover.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.hub.HubReader;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.KubeClient;
import dev.drover.spi.HelmRelease;
import dev.drover.state.HubCache;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Reads the hub's API server for a preview, as the hub would be once the user's manifests were applied. The command's
 * thread sets the manifests before any other thread reads.
 */
public final class HubOverlayReader {
    private final KubeClient server;
    private final ApiDiscovery served;
    private HubOverlay overlay;

    public HubOverlayReader(KubeClient server) {
        this.server = server;
        this.served = DiscoveryClient.of(server).join();
        this.overlay = HubOverlay.of(served, Map.of(), Set.of(), List.of());
    }

    /** Lays the manifests over the hub's objects. Their dry runs take a client that may write, unlike this reader's. */
    public void setManifests(List<InputManifest> manifests, String defaultNamespace, KubeClient dryRunClient) {
        ManifestApplier kubectl = new KubectlApplier(new HubDryRunClient(dryRunClient));
        overlay = new HubOverlayBuilder(dryRunClient, served, defaultNamespace, kubectl).build(manifests);
    }

    /** Like {@link #setManifests}, but Helm applies the manifests, as the whole new content of a release. */
    public void setHelmRelease(HelmInput input, KubeClient dryRunClient) {
        overlay = new HelmOverlayBuilder(dryRunClient, served, input).build();
    }

    HubOverlay overlay() {
        return overlay;
    }

    /** The kinds that the hub serves now, without those that the manifests' CRDs would add. */
    ApiDiscovery served() {
        return served;
    }

    KubeClient server() {
        return server;
    }

    /** Reads the hub as it would be. The hub converts only stored objects, so overlaid ones keep their fields. */
    public HubReader over(HubReader hub) {
        Map<ObjectKey, HubObject> objects = overlay.objects();
        return new HubReader() {
            @Override
            public CompletableFuture<HubCache> snapshot(Collection<ObjectKey> keys) {
                return hub.snapshot(keys);
            }

            @Override
            public CompletableFuture<Void> readEach(Kind kind, Set<ObjectKey> keys, Consumer<HubObject> onEach) {
                return hub.readEach(kind, keys, onEach); // An overlaid object never lacks its content.
            }

            @Override
            public CompletableFuture<Boolean> eventMetadata(String label, Consumer<JsonNode> onEach) {
                return hub.eventMetadata(label, onEach);
            }

            @Override
            public CompletableFuture<List<ObjectNode>> helmRecords(String namespace, String release) {
                if (!overlay.release().equals(Optional.of(new HelmRelease(namespace, release)))) {
                    return hub.helmRecords(namespace, release);
                }
                return CompletableFuture.completedFuture(objects.values().stream()
                        .filter(object -> object.key().is(Kind.SECRET)
                                && "helm".equals(object.labels().get("owner")))
                        .map(record -> record.content().tree())
                        .toList());
            }

            @Override
            public CompletableFuture<CanonicalJson> inVersion(ObjectKey key, String version) {
                HubObject overlaid = objects.get(key);
                if (overlaid == null) {
                    return hub.inVersion(key, version);
                }
                ObjectNode object =
                        overlaid.content().tree().put("apiVersion", key.kind().apiVersion(version));
                return CompletableFuture.completedFuture(CanonicalJson.of(object));
            }
        };
    }

    /** Whether an edge has an EdgeCluster, or would have. */
    public boolean hasEdge(String name) {
        return find(ObjectKey.ofEdge(name)).isPresent();
    }

    /** The kinds that a name on the command line may mean. It is spelled as in a rule, with or without its group. */
    public List<Kind> kindsNamed(String word) {
        return served.named(word).stream().map(ApiResource::kind).toList();
    }

    /** The key of an object of a served kind. The namespace counts only if the kind has one. */
    public ObjectKey key(Kind kind, String namespace, String name) {
        return new ObjectKey(kind, served.find(kind).orElseThrow().isNamespaced() ? namespace : "", name);
    }

    /** Reads one object of any kind, from the overlay or else from the hub. */
    public Optional<HubObject> find(ObjectKey key) {
        return Optional.ofNullable(overlay.objects().get(key))
                .or(() -> served.find(key.kind())
                        .flatMap(resource -> server.find(resource, resource.preferredVersion(), key)
                                .join())
                        .map(HubObject::of));
    }
}
