package dev.drover.forecast;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Reply;
import dev.drover.model.Catalog;
import dev.drover.model.FieldSchema;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import dev.drover.model.Text;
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
import java.util.stream.Collectors;

/** Works out what the hub would hold once some manifests were applied. A mistake in one stops it. */
final class Staging {
    private record Entry(Manifest manifest, DryRuns.Target target) {}

    private final ApiServer hub;
    private final Catalog served;
    private final String defaultNamespace;
    private final DryRuns dryRuns;
    private final Map<ObjectKey, HubObject> objects = new ConcurrentHashMap<>();
    private final Set<ObjectKey> given = new HashSet<>();

    /** The kinds whose CRDs the manifests add or change, so that the hub cannot judge their objects yet. */
    private final Set<Kind> redefined = new HashSet<>();

    private final Set<ObjectKey> unchecked = new ConcurrentSkipListSet<>();
    private final Set<ObjectKey> unconverted = new ConcurrentSkipListSet<>();
    private Catalog catalog;

    Staging(ApiServer hub, Catalog served, String defaultNamespace) {
        this.hub = hub;
        this.served = served;
        this.catalog = served;
        this.defaultNamespace = defaultNamespace;
        this.dryRuns = new DryRuns(hub);
    }

    Staged stage(List<Manifest> manifests) {
        Map<Boolean, List<Manifest>> isDefinition = manifests.stream()
                .collect(Collectors.partitioningBy(
                        each -> ObjectKey.of(each.object().tree()).is(Kind.DEFINITION)));
        stageAll(isDefinition.getOrDefault(true, List.of()));
        for (HubObject definition : objects.values()) {
            catalog = Definitions.with(catalog, definition.content().tree());
            redefined.add(Definitions.kind(definition.content().tree()));
        }
        stageAll(isDefinition.getOrDefault(false, List.of()));
        List<String> caveats = new ArrayList<>();
        if (!unchecked.isEmpty()) {
            caveats.add("Taken as written, without the hub's checks and defaults, since the hub lacks what they need"
                    + " from the same input: " + Text.few(unchecked));
        }
        if (!unconverted.isEmpty()) {
            caveats.add("Shown in the input's API version, though they travel in another: " + Text.few(unconverted));
        }
        return new Staged(catalog, Map.copyOf(objects), caveats);
    }

    /** Of two manifests of one object the later counts, as it does for kubectl. */
    private void stageAll(List<Manifest> manifests) {
        Map<ObjectKey, Entry> entries = new LinkedHashMap<>();
        for (Manifest manifest : manifests) {
            DryRuns.Target target = target(manifest);
            entries.put(target.key(), new Entry(manifest, target));
        }
        given.addAll(entries.keySet());
        Crew.each(entries.values(), Crew.FEW, entry -> stored(entry).ifPresent(object -> keep(entry, object)));
    }

    private DryRuns.Target target(Manifest manifest) {
        ObjectNode object = withoutServersFields(manifest.object().tree());
        ObjectKey key = ObjectKey.of(object);
        String apiVersion = object.path("apiVersion").asText();
        String version = Kind.versionIn(apiVersion);
        if (!catalog.serves(key.kind(), version)) {
            String remedy = catalog.resources().values().stream()
                    .filter(resource -> resource.isCalled(key.kind().name()))
                    .map(resource -> "it has " + resource.kind().name() + " in "
                            + resource.kind().apiVersion(resource.preferredVersion()))
                    .min(Comparator.naturalOrder())
                    .orElse("correct it, or give its CRD too");
            throw manifest.fault(
                    "the hub does not serve '" + key.kind().name() + "' in '" + apiVersion + "'; " + remedy);
        }
        Resource resource = catalog.find(key.kind()).orElseThrow();
        ObjectNode metadata = object.withObjectProperty("metadata");
        if (!resource.isNamespaced()) {
            metadata.remove("namespace");
        } else if (metadata.path("namespace").asText("").isEmpty()) {
            metadata.put("namespace", defaultNamespace);
        }
        return new DryRuns.Target(resource, version, object);
    }

    /** A manifest that was exported from a cluster has them. */
    static ObjectNode withoutServersFields(ObjectNode object) {
        object.remove("status");
        Json.remove(object, "/metadata", "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields");
        Json.remove(object, "/metadata/annotations", Marks.LAST_APPLIED);
        return object;
    }

    /** Empty if the hub's object would stay as it is. */
    private Optional<ObjectNode> stored(Entry entry) {
        DryRuns.Target target = entry.target();
        Kind kind = target.resource().kind();
        Optional<ObjectNode> live = served.serves(kind, target.version())
                ? hub.find(target.resource(), target.version(), target.key()).join()
                : Optional.empty();
        if (live.isEmpty()) {
            return Optional.of(redefined.contains(kind) ? asWritten(target) : created(entry));
        }
        if (redefined.contains(kind)) {
            ObjectNode patch = DryRuns.patch(target, live.get(), FieldSchema.NONE);
            if (!patch.isEmpty()) {
                unchecked.add(target.key());
            }
            return live.filter(object -> !patch.isEmpty()).map(object -> ApplyPatch.merge(object, patch));
        }
        return dryRuns.apply(target, live.get(), isCustom(target.resource()))
                .map(reply -> accepted(entry, reply))
                .filter(object -> !gist(object).equals(gist(live.get())));
    }

    private boolean isCustom(Resource resource) {
        return resource.kind().group().contains(".")
                && served.find(Kind.DEFINITION)
                        .flatMap(definitions -> hub.find(definitions, "v1", resource.definition())
                                .join())
                        .isPresent();
    }

    private static ObjectNode gist(ObjectNode object) {
        ObjectNode gist = withoutServersFields(object.deepCopy());
        gist.withObjectProperty("metadata").removeIf(Json::isHollow);
        return gist;
    }

    private ObjectNode created(Entry entry) {
        DryRuns.Target target = entry.target();
        ObjectKey namespace = ObjectKey.ofNamespace(target.key().namespace());
        Reply reply = dryRuns.create(target);
        if (!target.key().isNamespaced() || !reply.isAbsent(namespace) || !given.contains(namespace)) {
            return needsAnother(reply) ? asWritten(target) : accepted(entry, reply);
        }
        reply = dryRuns.createElsewhere(target);
        if (reply.isConflict() || needsAnother(reply)) {
            return asWritten(target);
        }
        ObjectNode object = accepted(entry, reply);
        object.withObjectProperty("metadata").put("namespace", namespace.name());
        return object;
    }

    /** Whether admission misses another of the manifests' objects, as it does a Pod's ServiceAccount. */
    private boolean needsAnother(Reply reply) {
        return (reply.code() == 403 || reply.isNotFound())
                && reply.message().endsWith(" found")
                && given.stream()
                        .filter(key -> !key.is(Kind.NAMESPACE))
                        .anyMatch(key -> reply.message().endsWith('"' + key.name() + "\" not found")
                                || reply.message().endsWith(" " + key.name() + " was found"))
                && !reply.json().at("/details/kind").asText().equals("namespaces");
    }

    private ObjectNode asWritten(DryRuns.Target target) {
        unchecked.add(target.key());
        ObjectNode object = ApplyPatch.merge(Json.object(), target.object());
        object.withObjectProperty("metadata").put("uid", UUID.randomUUID().toString());
        return object;
    }

    private static ObjectNode accepted(Entry entry, Reply reply) {
        if (reply.isOk() || reply.isOutage()) {
            return reply.orThrow();
        }
        ObjectKey key = entry.target().key();
        String cause = key.isNamespaced() && reply.isAbsent(ObjectKey.ofNamespace(key.namespace()))
                ? "it has no Namespace " + key.namespace() + ", and neither has the input"
                : Refusals.describe(key, reply);
        throw entry.manifest().fault("the hub would refuse " + key + ": " + cause);
    }

    private void keep(Entry entry, ObjectNode object) {
        DryRuns.Target target = entry.target();
        if (!target.version().equals(target.resource().preferredVersion())) {
            unconverted.add(target.key());
        }
        objects.put(target.key(), HubObject.of(object));
    }
}
