package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import dev.drover.model.Site;
import dev.drover.model.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the dialect changes in a copy: built-in removals, then CustomTransforms, then templates. The changes are asked
 * for with each verdict, so all that goes into them is worked out once and shared.
 */
final class Shaping {
    static final String REMOVE = "remove";

    private static final String PROPERTIES = "properties";
    private static final String EXPAND = "control.kubestellar.io/expand-templates";
    private static final String BUILT_IN = "builtIn";
    private static final Document REMOVALS = Document.of(Json.object().put(BUILT_IN, true));

    private record Traits(boolean hasRemovals, boolean hasTemplates) {}

    private record Edition(long edits, Transforms transforms) {}

    /** The revisions are those of the ManagedCluster and the ConfigMap. */
    private record Data(List<String> revisions, Document change) {}

    private final Cache<Document, Traits> traits = byIdentity();
    private final Cache<HubView, Edition> editions = byIdentity();
    private final Cache<Edge, Data> data = byIdentity();

    private static <K, V> Cache<K, V> byIdentity() {
        return Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();
    }

    /** Empty if it cannot tell. Of several policies that want a copy, the first speaks for all. */
    Optional<List<Document>> changes(Subject subject, Optional<Site> site) {
        if (site.isEmpty()) {
            return Optional.empty();
        }
        List<Document> changes = new ArrayList<>(0);
        if (site.get().earlier().stream().anyMatch(claim -> Kinds.isPolicy(claim.policy()))) {
            return Optional.of(changes);
        }
        HubView hub = site.get().hub();
        Traits own = traits.get(subject.object().content(), Shaping::traitsOf);
        if (own.hasRemovals()) {
            changes.add(REMOVALS);
        }
        transforms(hub).changeFor(subject.resource()).ifPresent(changes::add);
        if (own.hasTemplates()) {
            if (!hub.isKnown(Kinds.CONFIG_MAP)) { // A label would stand in for a property that has not been seen.
                return Optional.empty();
            }
            changes.add(properties(site.get().edge(), hub));
        }
        return Optional.of(changes);
    }

    private static Traits traitsOf(Document content) {
        JsonNode object = content.tree();
        return new Traits(
                Removals.concern(object), Marks.annotation(object, EXPAND).equals("true"));
    }

    Transforms transforms(HubView hub) {
        long edits = hub.editsOf(Kinds.TRANSFORM);
        Edition known = editions.getIfPresent(hub);
        if (known == null || known.edits() != edits) {
            known = new Edition(edits, new Transforms(hub));
            editions.put(hub, known);
        }
        return known.transforms();
    }

    private Document properties(Edge edge, HubView hub) {
        Optional<HubObject> cluster = Inventory.cluster(edge, hub);
        Optional<HubObject> configMap = Inventory.configMap(edge, hub);
        List<String> revisions = Stream.of(cluster, configMap)
                .map(object -> object.map(HubObject::revision).orElse(""))
                .toList();
        Data known = data.getIfPresent(edge);
        if (known == null || !known.revisions().equals(revisions)) {
            ObjectNode change = Json.object();
            Inventory.properties(edge, cluster, configMap).forEach(change.putObject(PROPERTIES)::put);
            known = new Data(revisions, Document.of(change));
            data.put(edge, known);
        }
        return known.change();
    }

    /** Carries out one of the changes. A template that fails is an exception. */
    static void apply(ObjectNode copy, Document source, JsonNode change) {
        if (change.has(BUILT_IN)) {
            Removals.apply(copy, source);
        }
        Json.strings(change.path(REMOVE)).forEach(path -> FieldPath.parse(path).removeFrom(copy));
        if (change.has(PROPERTIES)) {
            Template.expandAll(copy, Json.stringMap(change.path(PROPERTIES)));
        }
    }
}
