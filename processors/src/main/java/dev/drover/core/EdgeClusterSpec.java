package dev.drover.core;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;

/**
 * What an EdgeCluster says.
 *
 * @param secretName empty for a pull edge
 * @param isDraining also while it is being unjoined
 * @param weight its share of divided replicas
 * @param valuesSecretName empty if it has no values
 */
public record EdgeClusterSpec(
        String name,
        Map<String, String> labels,
        Map<String, String> annotations,
        String secretName,
        TransportType transport,
        boolean isCordoned,
        boolean isDraining,
        boolean isSuspended,
        Leaving leaving,
        Limits limits,
        int weight,
        String valuesSecretName) {

    /** What a small edge can take. A zero sets no limit of its own. */
    public record Limits(int concurrency, int requestsPerSecond) {
        public static final Limits NONE = new Limits(0, 0);
    }

    /** What {@code unjoin} has asked for. */
    public enum Leaving {
        NO,
        DRAIN,
        /** Every copy is released. */
        KEEP;

        /** Only a clear "drain" deletes. */
        static Leaving parse(String text) {
            if (text.isBlank()) {
                return NO;
            }
            return text.strip().equalsIgnoreCase(DRAIN.name()) ? DRAIN : KEEP;
        }
    }

    public static EdgeClusterSpec of(HubObject edgeCluster) {
        JsonNode content = edgeCluster.content().tree();
        JsonNode spec = content.path("spec");
        Leaving leaving = Leaving.parse(Ownership.annotation(content, Ownership.UNJOIN));
        return new EdgeClusterSpec(
                edgeCluster.key().name(),
                edgeCluster.labels(),
                Json.stringMap(content.at("/metadata/annotations")),
                spec.at("/push/secretName").asText(),
                TransportType.of(content),
                spec.path("unschedulable").asBoolean(),
                spec.path("drain").asBoolean() || leaving != Leaving.NO,
                spec.path("suspend").asBoolean(),
                leaving,
                new Limits(
                        spec.at("/limits/concurrency").asInt(),
                        spec.at("/limits/requestsPerSecond").asInt()),
                spec.path("weight").asInt(1),
                spec.path("valuesSecretName").asText());
    }

    public boolean hasAgent() {
        return transport.hasAgent();
    }

    public boolean isLeaving() {
        return leaving != Leaving.NO;
    }

    public ObjectKey secret() {
        return new ObjectKey(Kind.SECRET, Ownership.SYSTEM_NAMESPACE, secretName);
    }

    public Optional<ObjectKey> valuesSecret() {
        return valuesSecretName.isEmpty()
                ? Optional.empty()
                : Optional.of(new ObjectKey(Kind.SECRET, Ownership.SYSTEM_NAMESPACE, valuesSecretName));
    }
}
