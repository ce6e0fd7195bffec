package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.dialect.kubestellar.template.GoTemplate;
import dev.drover.spi.HubView;
import dev.drover.spi.OverrideContext;
import dev.drover.spi.SelectionCandidate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Computes and applies KubeStellar's changes to a copy: built-in removals, then CustomTransforms, then Go templates.
 * Each placement verdict asks for the changes, from any thread, so their inputs are cached.
 */
final class KubeStellarRenderer {
    static final String REMOVE = "remove";

    private static final String PROPERTIES = "properties";
    private static final String EXPAND = "control.kubestellar.io/expand-templates";
    private static final String PRESERVE = "control.kubestellar.io/preserve";
    private static final String BUILT_IN = "builtIn";
    private static final CanonicalJson REMOVALS = CanonicalJson.of(Json.object().put(BUILT_IN, true));

    private record Traits(boolean hasRemovals, boolean hasTemplates) {}

    private record TransformSnapshot(long edits, CustomTransforms transforms) {}

    /** The template properties of an edge, with the revisions of its ManagedCluster and its ConfigMap. */
    private record TemplateData(List<String> revisions, CanonicalJson change) {}

    private final Cache<CanonicalJson, Traits> traits = IdentityCaches.create();
    private final Cache<HubView, TransformSnapshot> snapshots = IdentityCaches.create();
    private final Cache<EdgeClusterSpec, TemplateData> templateData = IdentityCaches.create();

    /** Empty if the changes are unknown. Of several KubeStellar policies that want a copy, only the first has any. */
    Optional<List<CanonicalJson>> changes(SelectionCandidate candidate, Optional<OverrideContext> context) {
        if (context.isEmpty()) {
            return Optional.empty();
        }
        List<CanonicalJson> changes = new ArrayList<>(0);
        if (context.get().earlier().stream().anyMatch(request -> KubeStellarKinds.isPolicy(request.policy()))) {
            return Optional.of(changes);
        }
        HubView hub = context.get().hub();
        Traits own = traits.get(candidate.object().content(), KubeStellarRenderer::traitsOf);
        if (own.hasRemovals()) {
            changes.add(REMOVALS);
        }
        transforms(hub).changeFor(candidate.resource()).ifPresent(changes::add);
        if (own.hasTemplates()) {
            // Before ConfigMaps have synced, a label would stand in for a property that the ConfigMap overrides.
            if (!hub.hasListed(Kind.CONFIG_MAP)) {
                return Optional.empty();
            }
            changes.add(properties(context.get().edge(), hub));
        }
        return Optional.of(changes);
    }

    private static Traits traitsOf(CanonicalJson content) {
        JsonNode object = content.tree();
        ObjectKey key = ObjectKey.of(object);
        boolean hasGenerateName = object.path("metadata").has("generateName");
        boolean hasTemplates = Ownership.annotation(object, EXPAND).equals("true");
        return new Traits(key.is(Kind.SERVICE) || key.is(Kind.JOB) || hasGenerateName, hasTemplates);
    }

    CustomTransforms transforms(HubView hub) {
        long edits = hub.editCount(KubeStellarKinds.TRANSFORM);
        TransformSnapshot cached = snapshots.getIfPresent(hub);
        if (cached == null || cached.edits() != edits) {
            cached = new TransformSnapshot(edits, new CustomTransforms(hub));
            snapshots.put(hub, cached);
        }
        return cached.transforms();
    }

    private CanonicalJson properties(EdgeClusterSpec edge, HubView hub) {
        Optional<HubObject> cluster = ClusterProperties.cluster(edge, hub);
        Optional<HubObject> configMap = ClusterProperties.configMap(edge, hub);
        List<String> revisions = Stream.of(cluster, configMap)
                .map(object -> object.map(HubObject::revision).orElse(""))
                .toList();
        TemplateData cached = templateData.getIfPresent(edge);
        if (cached == null || !cached.revisions().equals(revisions)) {
            ObjectNode change = Json.object();
            ClusterProperties.properties(edge, cluster, configMap).forEach(change.putObject(PROPERTIES)::put);
            cached = new TemplateData(revisions, CanonicalJson.of(change));
            templateData.put(edge, cached);
        }
        return cached.change();
    }

    /** Applies one of the changes, and throws if a template fails. */
    static void apply(ObjectNode copy, CanonicalJson source, JsonNode change) {
        if (change.has(BUILT_IN)) {
            stripBuiltIn(copy, source);
        }
        Json.strings(change.path(REMOVE)).forEach(path -> FieldPath.parse(path).removeFrom(copy));
        if (change.has(PROPERTIES)) {
            GoTemplate.expandAll(copy, Json.stringMap(change.path(PROPERTIES)));
        }
    }

    /** Removes the fields of Services, Jobs and metadata that KubeStellar removes and Drover would keep. */
    private static void stripBuiltIn(ObjectNode copy, CanonicalJson source) {
        Json.remove(copy, "/metadata", "generateName");
        ObjectKey key = ObjectKey.of(copy);
        if (key.is(Kind.SERVICE)) {
            stripService(copy, source);
        } else if (key.is(Kind.JOB)) {
            stripJob(copy);
        }
    }

    private static void stripService(ObjectNode service, CanonicalJson source) {
        Json.remove(service, "/spec", "ipFamilies", "ipFamilyPolicy", "externalTrafficPolicy", "internalTrafficPolicy");
        // The last two fields are valid only together with sessionAffinity or externalTrafficPolicy.
        Json.remove(service, "/spec", "sessionAffinity", "sessionAffinityConfig", "healthCheckNodePort");
        boolean preserves = Ownership.annotation(service, PRESERVE).equals("nodeport");
        JsonNode onHub = source.tree().at("/spec/ports");
        JsonNode ports = service.at("/spec/ports");
        for (int index = 0; index < ports.size(); index++) {
            ObjectNode port = (ObjectNode) ports.path(index);
            port.remove("nodePort");
            if (preserves && onHub.path(index).has("nodePort")) {
                port.set("nodePort", onHub.path(index).path("nodePort"));
            }
        }
    }

    /** An edge would refuse {@code manualSelector} without the selector. */
    private static void stripJob(ObjectNode job) {
        Json.remove(job, "/spec", "selector", "manualSelector", "suspend");
        Json.remove(job, "/metadata/annotations", "batch.kubernetes.io/job-tracking");
        for (String labels : List.of("/metadata/labels", "/spec/template/metadata/labels")) {
            Json.remove(job, labels, "controller-uid", "batch.kubernetes.io/controller-uid");
        }
    }
}
