package dev.drover.core;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/**
 * A parsed EdgeCluster: how to reach the edge, its labels, and whether it is cordoned, draining or suspended.
 *
 * @param secretName the Secret with the edge's kubeconfig; empty for a pull edge
 * @param isDraining true also while the edge is being unjoined
 * @param weight the edge's share of divided replicas
 * @param valuesSecretName the Secret with the edge's placeholder values; empty if there is none
 * @param timeZone the name of the zone in which the edge's rollout windows open, as it was written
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
        UnjoinMode unjoinMode,
        Limits limits,
        int weight,
        String valuesSecretName,
        String timeZone) {

    /** Limits on the requests to a small edge. A zero leaves the default. */
    public record Limits(int concurrency, int requestsPerSecond) {
        public static final Limits NONE = new Limits(0, 0);
    }

    /** What {@code drover unjoin} has asked to happen to the edge's copies. */
    public enum UnjoinMode {
        NO,
        DRAIN,
        /** Every copy is released. */
        KEEP;

        /** Only the exact value "drain" deletes copies, so that a typing error keeps them. */
        static UnjoinMode parse(String text) {
            if (text.isBlank()) {
                return NO;
            }
            return text.strip().equalsIgnoreCase(DRAIN.name()) ? DRAIN : KEEP;
        }
    }

    public static EdgeClusterSpec of(HubObject edgeCluster) {
        JsonNode content = edgeCluster.content().tree();
        JsonNode spec = content.path("spec");
        UnjoinMode unjoinMode = UnjoinMode.parse(Ownership.annotation(content, Ownership.UNJOIN));
        int concurrency = spec.at("/limits/concurrency").asInt();
        return new EdgeClusterSpec(
                edgeCluster.key().name(),
                edgeCluster.labels(),
                Json.stringMap(content.at("/metadata/annotations")),
                spec.at("/push/secretName").asText(),
                TransportType.of(content),
                spec.path("unschedulable").asBoolean(),
                spec.path("drain").asBoolean() || unjoinMode != UnjoinMode.NO,
                spec.path("suspend").asBoolean(),
                unjoinMode,
                new Limits(concurrency, spec.at("/limits/requestsPerSecond").asInt()),
                spec.path("weight").asInt(1),
                spec.path("valuesSecretName").asText(),
                spec.path("timeZone").asText("UTC"));
    }

    /** Empty if Java's time zone database lacks the edge's zone. */
    public Optional<ZoneId> zone() {
        try {
            return Optional.of(ZoneId.of(timeZone));
        } catch (DateTimeException unknown) {
            return Optional.empty();
        }
    }

    public boolean hasAgent() {
        return transport.hasAgent();
    }

    public boolean isUnjoining() {
        return unjoinMode != UnjoinMode.NO;
    }

    public ObjectKey secret() {
        return new ObjectKey(Kind.SECRET, Ownership.SYSTEM_NAMESPACE, secretName);
    }

    public Optional<ObjectKey> valuesSecret() {
        ObjectKey key = new ObjectKey(Kind.SECRET, Ownership.SYSTEM_NAMESPACE, valuesSecretName);
        return valuesSecretName.isEmpty() ? Optional.empty() : Optional.of(key);
    }
}
