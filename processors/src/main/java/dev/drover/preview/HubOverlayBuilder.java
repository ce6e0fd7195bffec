package dev.drover.preview;

import static dev.drover.core.MessageText.firstFew;
import static java.util.stream.Collectors.partitioningBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.fields.FieldSchema;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.KubeClient;
import dev.drover.preview.HubDryRunClient.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;

/**
 * Computes the {@link HubOverlay} for a user's manifests by dry runs on the hub, and fails on a manifest that the hub
 * would refuse. An instance builds once; its dry runs share the concurrent fields across a few threads.
 */
final class HubOverlayBuilder {
    private record Entry(InputManifest manifest, Target target) {}

    private final KubeClient hub;
    private final ApiDiscovery served;
    private final String defaultNamespace;
    private final HubDryRunClient dryRuns;
    private final ManifestApplier applier;
    private final Map<ObjectKey, HubObject> objects = new ConcurrentHashMap<>();
    private final Set<ObjectKey> inputKeys = new HashSet<>();

    /** The kinds whose CRDs the manifests add or change, so that the hub cannot validate their objects yet. */
    private final Set<Kind> redefined = new HashSet<>();

    private final Set<ObjectKey> unchecked = new ConcurrentSkipListSet<>();
    private final Set<ObjectKey> unconverted = new ConcurrentSkipListSet<>();
    private ApiDiscovery discovery;

    HubOverlayBuilder(KubeClient hub, ApiDiscovery served, String defaultNamespace, ManifestApplier applier) {
        this.hub = hub;
        this.served = served;
        this.discovery = served;
        this.defaultNamespace = defaultNamespace;
        this.dryRuns = new HubDryRunClient(hub);
        this.applier = applier;
    }

    HubOverlay build(List<InputManifest> manifests) {
        Map<Boolean, List<InputManifest>> isDefinition = manifests.stream()
                .collect(partitioningBy(
                        each -> ObjectKey.of(each.object().tree()).is(Kind.CRD)));
        dryRunAll(isDefinition.getOrDefault(true, List.of()));
        for (HubObject definition : objects.values()) {
            discovery = CrdDiscovery.with(discovery, definition.content().tree());
            redefined.add(CrdDiscovery.kind(definition.content().tree()));
        }
        dryRunAll(isDefinition.getOrDefault(false, List.of()));
        List<String> caveats = new ArrayList<>();
        if (!unchecked.isEmpty()) {
            caveats.add("Taken as written, without the hub's checks and defaults, since the hub lacks what they need"
                    + " from the same input: " + firstFew(unchecked));
        }
        if (!unconverted.isEmpty()) {
            caveats.add("Shown in the input's API version, though they travel in another: " + firstFew(unconverted));
        }
        return HubOverlay.of(discovery, Map.copyOf(objects), Set.copyOf(inputKeys), caveats);
    }

    /** Of two manifests of one object the later counts, as it does for kubectl. */
    private void dryRunAll(List<InputManifest> manifests) {
        Map<ObjectKey, Entry> entries = new LinkedHashMap<>();
        for (InputManifest manifest : manifests) {
            Target target = target(manifest);
            entries.put(target.key(), new Entry(manifest, target));
        }
        inputKeys.addAll(entries.keySet());
        Consumer<Entry> dryRun =
                entry -> predictStored(entry).ifPresent(stored -> addToOverlay(entry.target(), stored));
        ParallelTasks.each(entries.values(), ParallelTasks.PER_SERVER, dryRun);
    }

    private Target target(InputManifest manifest) {
        ObjectNode object = withoutServerFields(manifest.object().tree());
        ObjectKey key = ObjectKey.of(object);
        String apiVersion = object.path("apiVersion").asText();
        String version = Kind.versionIn(apiVersion);
        if (!discovery.serves(key.kind(), version)) {
            String remedy = discovery.resources().values().stream()
                    .filter(resource -> resource.isCalled(key.kind().name()))
                    .map(resource -> "it has " + resource.kind().name() + " in "
                            + resource.kind().apiVersion(resource.preferredVersion()))
                    .min(Comparator.naturalOrder())
                    .orElse(applier.unservedKindRemedy());
            throw manifest.error(
                    "the hub does not serve '" + key.kind().name() + "' in '" + apiVersion + "'; " + remedy);
        }
        ApiResource resource = discovery.find(key.kind()).orElseThrow();
        ObjectNode metadata = object.withObjectProperty("metadata");
        if (!resource.isNamespaced()) {
            metadata.remove("namespace");
        } else if (metadata.path("namespace").asText("").isEmpty()) {
            metadata.put("namespace", defaultNamespace);
        }
        return new Target(resource, version, object);
    }

    /** Removes the fields that a server sets, which a manifest exported from a cluster has. */
    static ObjectNode withoutServerFields(ObjectNode object) {
        object.remove("status");
        Json.remove(object, "/metadata", "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields");
        Json.remove(object, "/metadata/annotations", Ownership.LAST_APPLIED);
        return object;
    }

    /** What the hub would store. Empty if the hub's object would stay as it is. */
    private Optional<ObjectNode> predictStored(Entry entry) {
        Target target = entry.target();
        Kind kind = target.resource().kind();
        Optional<ObjectNode> live = served.serves(kind, target.version())
                ? hub.find(target.resource(), target.version(), target.key()).join()
                : Optional.empty();
        if (live.isEmpty()) {
            return Optional.of(redefined.contains(kind) ? asWritten(target) : predictCreated(entry));
        }
        if (redefined.contains(kind)) {
            ObjectNode patch =
                    HubDryRunClient.patch(target, applier.lastApplied(live.get()), live.get(), FieldSchema.NONE);
            if (patch.isEmpty()) {
                return Optional.empty();
            }
            unchecked.add(target.key());
            return Optional.of(KubectlApplyPatch.merge(live.get(), patch));
        }
        return applier.apply(target, live.get(), isCustom(target.resource()))
                .map(response -> objectOrThrow(entry, response))
                .filter(object -> !comparableFields(object).equals(comparableFields(live.get())));
    }

    private boolean isCustom(ApiResource resource) {
        return resource.kind().group().contains(".")
                && served.find(Kind.CRD)
                        .flatMap(definitions ->
                                hub.find(definitions, "v1", resource.crdKey()).join())
                        .isPresent();
    }

    private static ObjectNode comparableFields(ObjectNode object) {
        ObjectNode fields = withoutServerFields(object.deepCopy());
        // A hook that Helm creates again may differ in nothing but its UID.
        fields.withObjectProperty("metadata")
                .put("uid", object.at("/metadata/uid").asText())
                .removeIf(Json::isEmpty);
        return fields;
    }

    private ObjectNode predictCreated(Entry entry) {
        Target target = entry.target();
        ObjectKey namespace = ObjectKey.ofNamespace(target.key().namespace());
        ApiResponse response = dryRuns.create(target);
        if (!target.key().isNamespaced() || !response.isAbsent(namespace) || !inputKeys.contains(namespace)) {
            return missesOtherInput(response) ? asWritten(target) : objectOrThrow(entry, response);
        }
        response = dryRuns.createInOtherNamespace(target);
        if (response.isConflict() || missesOtherInput(response)) {
            return asWritten(target);
        }
        ObjectNode object = objectOrThrow(entry, response);
        object.withObjectProperty("metadata").put("namespace", namespace.name());
        return object;
    }

    /** Whether admission misses another of the manifests' objects, as it does a Pod's ServiceAccount. */
    private boolean missesOtherInput(ApiResponse response) {
        return (response.code() == 403 || response.isNotFound())
                && response.message().endsWith(" found")
                && inputKeys.stream()
                        .filter(key -> !key.is(Kind.NAMESPACE))
                        .anyMatch(key -> response.message().endsWith('"' + key.name() + "\" not found")
                                || response.message().endsWith(" " + key.name() + " was found"))
                && !response.json().at("/details/kind").asText().equals("namespaces");
    }

    private ObjectNode asWritten(Target target) {
        unchecked.add(target.key());
        ObjectNode object = KubectlApplyPatch.merge(Json.object(), target.object());
        object.withObjectProperty("metadata").put("uid", UUID.randomUUID().toString());
        return object;
    }

    private static ObjectNode objectOrThrow(Entry entry, ApiResponse response) {
        if (response.isOk() || response.isOutage()) {
            return response.orThrow();
        }
        ObjectKey key = entry.target().key();
        String cause = key.isNamespaced() && response.isAbsent(ObjectKey.ofNamespace(key.namespace()))
                ? "it has no Namespace " + key.namespace() + ", and neither has the input"
                : HubDryRunClient.describeRefusal(key, response);
        throw entry.manifest().error("the hub would refuse " + key + ": " + cause);
    }

    private void addToOverlay(Target target, ObjectNode object) {
        if (!target.version().equals(target.resource().preferredVersion())) {
            unconverted.add(target.key());
        }
        objects.put(target.key(), HubObject.of(object));
    }
}
