package dev.drover.preview;

import static dev.drover.core.MessageText.firstFew;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.http.KubeClient;
import dev.drover.preview.HelmManifests.Part;
import dev.drover.spi.HelmRelease;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Computes the {@link HubOverlay} that {@code helm upgrade --install --create-namespace} would cause with the input as
 * its rendered chart. The hooks that would run are part of the overlay, also those that Helm deletes afterwards.
 */
final class HelmOverlayBuilder {
    private final KubeClient hub;
    private final ApiDiscovery served;
    private final HelmInput input;
    private final HelmRelease release;
    private final HelmHistory history;

    /** The manifests of the revision that an upgrade starts from. */
    private final Map<ObjectKey, ObjectNode> current = new HashMap<>();

    private final boolean isInstall;

    HelmOverlayBuilder(KubeClient hub, ApiDiscovery served, HelmInput input) {
        this.hub = hub;
        this.served = served;
        this.input = input;
        this.release = input.release();
        this.history = HelmHistory.read(hub, served, release);
        Optional<String> manifest = history.currentManifest();
        this.isInstall = manifest.isEmpty();
        for (InputManifest each : manifest.map(input.parser()).orElse(List.of())) {
            ObjectNode object = each.object().tree();
            ObjectKey key = keyOnHub(object);
            Json.remove(object, "/metadata", "namespace");
            current.put(key, object);
        }
    }

    HubOverlay build() {
        List<InputManifest> applied = new ArrayList<>();
        input.manifests().forEach(manifest -> asApplied(manifest).ifPresent(applied::add));
        Optional<InputManifest> namespace = createdNamespace(applied);
        namespace.ifPresent(applied::add);
        HelmApplier applier = new HelmApplier(new HubDryRunClient(hub), release, current);
        HubOverlay overlay = new HubOverlayBuilder(hub, served, release.namespace(), applier).build(applied);

        Map<ObjectKey, HubObject> objects = new HashMap<>(overlay.objects());
        HubObject record = HubObject.of(history.nextRecord(objectsIn(Part.TEMPLATE), objectsIn(Part.HOOK)));
        objects.put(record.key(), record);
        Set<ObjectKey> inputKeys = overlay.inputKeys().stream()
                .filter(key -> namespace.isEmpty() || !key.equals(ObjectKey.ofNamespace(release.namespace())))
                .collect(Collectors.toSet());
        List<String> caveats = new ArrayList<>(overlay.caveats());
        caveats.addAll(caveats());
        List<String> refusals = new ArrayList<>(applier.refusals());
        if (history.status().startsWith("pending-")) {
            refusals.add("Helm would fail, since the release's last revision is still " + history.status());
        }
        return new HubOverlay(
                overlay.discovery(),
                Map.copyOf(objects),
                inputKeys,
                pruned(overlay.inputKeys()),
                Optional.of(release),
                caveats,
                refusals);
    }

    /** The manifest as Helm would send it to the hub. Empty if this install or upgrade would not send it. */
    private Optional<InputManifest> asApplied(InputManifest manifest) {
        ObjectNode object = manifest.object().tree();
        return switch (HelmManifests.partOf(manifest)) {
            case TEMPLATE ->
                Optional.of(new InputManifest(
                        manifest.where(),
                        CanonicalJson.of(HelmManifests.marked(object, release)),
                        manifest.chartFile()));
            case HOOK -> Optional.of(manifest).filter(hook -> HelmManifests.runs(object, isInstall));
            case CRDS_FOLDER -> Optional.of(manifest).filter(definition -> isInstall);
        };
    }

    private Optional<InputManifest> createdNamespace(List<InputManifest> applied) {
        ObjectKey key = ObjectKey.ofNamespace(release.namespace());
        if (!history.records().isEmpty()
                || applied.stream()
                        .anyMatch(each -> keyOnHub(each.object().tree()).equals(key))
                || hub.find(served.find(Kind.NAMESPACE).orElseThrow(), "v1", key)
                        .join()
                        .isPresent()) {
            return Optional.empty();
        }
        ObjectNode namespace = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        namespace
                .putObject("metadata")
                .put("name", key.name())
                .putObject("labels")
                .put("name", key.name());
        return Optional.of(new InputManifest("--helm-release", CanonicalJson.of(namespace), ""));
    }

    /**
     * Tests whether Helm would delete a hub object. Helm goes by its record. If the hub's Secrets hold none, as under
     * another {@code HELM_DRIVER}, the release's annotations stand in for it.
     */
    private Predicate<HubObject> pruned(Set<ObjectKey> applied) {
        Predicate<HubObject> isInRelease = history.records().isEmpty()
                ? object -> release.isAnnotatedOn(object)
                        && !HelmManifests.isHook(object.content().tree())
                        && object.at("/metadata/ownerReferences").isEmpty()
                : object -> current.containsKey(object.key());
        return object -> !applied.contains(object.key())
                && isInRelease.test(object)
                && !HelmManifests.isKept(object.content().tree());
    }

    private List<String> caveats() {
        List<String> lines = new ArrayList<>();
        if (history.records().isEmpty()) {
            lines.add("The hub has no record of the Helm release %s/%s, so this is the plan of an install"
                    .formatted(release.namespace(), release.name()));
        }
        if (input.manifests().isEmpty()) {
            lines.add("The input holds no object, so this is the plan of an empty release");
        }
        List<ObjectKey> ignored = keys(objectsIn(Part.CRDS_FOLDER), object -> !isInstall);
        if (!ignored.isEmpty()) {
            lines.add("Left out, since an upgrade ignores the chart's crds/ folder: " + firstFew(ignored));
        }
        List<ObjectKey> temporary = keys(
                objectsIn(Part.HOOK),
                hook -> HelmManifests.runs(hook, isInstall) && HelmManifests.isDeletedOnSuccess(hook));
        if (!temporary.isEmpty()) {
            lines.add("Helm deletes these hooks again once they have succeeded: " + firstFew(temporary));
        }
        return lines;
    }

    private List<ObjectKey> keys(List<ObjectNode> objects, Predicate<ObjectNode> test) {
        return objects.stream().filter(test).map(this::keyOnHub).toList();
    }

    private List<ObjectNode> objectsIn(Part part) {
        return input.manifests().stream()
                .filter(manifest -> HelmManifests.partOf(manifest) == part)
                .map(manifest -> manifest.object().tree())
                .toList();
    }

    private ObjectKey keyOnHub(ObjectNode object) {
        Kind kind = Kind.of(object);
        String written = object.at("/metadata/namespace").asText("");
        String namespace = written.isEmpty() ? release.namespace() : written;
        boolean isClusterScoped =
                served.find(kind).filter(resource -> !resource.isNamespaced()).isPresent();
        return new ObjectKey(
                kind, isClusterScoped ? "" : namespace, ObjectKey.of(object).name());
    }
}
