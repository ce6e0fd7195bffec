package dev.drover.dialect.kubestellar;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.dialect.kubestellar.template.GoTemplate;
import dev.drover.spi.HubView;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads an edge's labels and template properties from its KubeStellar ManagedCluster and properties ConfigMap. */
final class ClusterProperties {
    private ClusterProperties() {}

    static Optional<HubObject> cluster(EdgeClusterSpec edge, HubView hub) {
        return hub.get(new ObjectKey(KubeStellarKinds.CLUSTER, "", edge.name()));
    }

    static Optional<HubObject> configMap(EdgeClusterSpec edge, HubView hub) {
        return hub.get(new ObjectKey(Kind.CONFIG_MAP, KubeStellarKinds.PROPERTIES, edge.name()));
    }

    /** The EdgeCluster's labels, overridden by the ManagedCluster's. */
    static Map<String, String> labels(EdgeClusterSpec edge, HubView hub) {
        Map<String, String> labels = new HashMap<>(edge.labels());
        cluster(edge, hub).map(HubObject::labels).ifPresent(labels::putAll);
        return labels;
    }

    /** The data of an edge's templates. Each source overrides those before it. */
    static Map<String, String> properties(
            EdgeClusterSpec edge, Optional<HubObject> cluster, Optional<HubObject> configMap) {
        Map<String, String> properties = new HashMap<>(Map.of("clusterName", edge.name()));
        properties.putAll(edge.labels());
        cluster.ifPresent(object -> {
            properties.putAll(object.labels());
            properties.putAll(Json.stringMap(object.at("/metadata/annotations")));
        });
        configMap.map(object -> object.content().tree()).ifPresent(content -> {
            Json.stringMap(content.path("binaryData"))
                    .forEach((key, encoded) -> properties.put(
                            key, new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8)));
            properties.putAll(Json.stringMap(content.path("data")));
        });
        properties.keySet().removeIf(key -> !GoTemplate.isProperty(key));
        return properties;
    }

    /** The ManagedClusters that a policy selects, and that receive nothing because they have no EdgeCluster. */
    static List<String> unjoined(BindingPolicy policy, HubView hub) {
        return hub.keys(KubeStellarKinds.CLUSTER).stream()
                .filter(key -> hub.edge(key.name()).isEmpty())
                .flatMap(key -> hub.get(key).stream())
                .filter(cluster -> policy.selectsCluster(cluster.labels()) == MatchResult.YES)
                .map(cluster -> cluster.key().name())
                .sorted()
                .toList();
    }
}
