package dev.drover.kubestellar;

import dev.drover.model.Edge;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Json;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the hub says of an edge in KubeStellar's words: its ManagedCluster, and its ConfigMap of properties. */
final class Inventory {
    private Inventory() {}

    static Optional<HubObject> cluster(Edge edge, HubView hub) {
        return hub.get(new ObjectKey(Kinds.CLUSTER, "", edge.name()));
    }

    static Optional<HubObject> configMap(Edge edge, HubView hub) {
        return hub.get(new ObjectKey(Kinds.CONFIG_MAP, Kinds.PROPERTIES, edge.name()));
    }

    /** The EdgeCluster's, with the ManagedCluster's laid over them. */
    static Map<String, String> labels(Edge edge, HubView hub) {
        Map<String, String> labels = new HashMap<>(edge.labels());
        cluster(edge, hub).map(HubObject::labels).ifPresent(labels::putAll);
        return labels;
    }

    /** The data of an edge's templates. Each source overrides those before it. */
    static Map<String, String> properties(Edge edge, Optional<HubObject> cluster, Optional<HubObject> configMap) {
        Map<String, String> properties = new HashMap<>(Map.of("clusterName", edge.name()));
        properties.putAll(edge.labels());
        cluster.ifPresent(object -> {
            properties.putAll(object.labels());
            properties.putAll(Json.stringMap(object.content().tree().at("/metadata/annotations")));
        });
        configMap.map(object -> object.content().tree()).ifPresent(content -> {
            Json.stringMap(content.path("binaryData"))
                    .forEach((key, encoded) -> properties.put(
                            key, new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8)));
            properties.putAll(Json.stringMap(content.path("data")));
        });
        properties.keySet().removeIf(key -> !Template.isProperty(key));
        return properties;
    }

    /** The ManagedClusters that a policy selects, and that are no destination for want of an EdgeCluster. */
    static List<String> unjoined(BindingPolicy policy, HubView hub) {
        return hub.keys(Kinds.CLUSTER).stream()
                .filter(key -> hub.edge(key.name()).isEmpty())
                .flatMap(key -> hub.get(key).stream())
                .filter(cluster -> policy.selectsCluster(cluster.labels()) == Match.YES)
                .map(cluster -> cluster.key().name())
                .sorted()
                .toList();
    }
}
