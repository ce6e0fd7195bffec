package dev.drover.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * What an EdgeCluster says.
 *
 * @param isDraining also while it is being unjoined
 */
public record Edge(
        String name,
        Map<String, String> labels,
        String secretName,
        boolean isCordoned,
        boolean isDraining,
        boolean isSuspended,
        Leaving leaving) {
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

    public static Edge of(HubObject edgeCluster) {
        JsonNode content = edgeCluster.content().tree();
        JsonNode spec = content.path("spec");
        Leaving leaving = Leaving.parse(Marks.annotation(content, Marks.UNJOIN));
        return new Edge(
                edgeCluster.key().name(),
                edgeCluster.labels(),
                spec.at("/push/secretName").asText(),
                spec.path("unschedulable").asBoolean(),
                spec.path("drain").asBoolean() || leaving != Leaving.NO,
                spec.path("suspend").asBoolean(),
                leaving);
    }

    public boolean isLeaving() {
        return leaving != Leaving.NO;
    }

    public ObjectKey secret() {
        return new ObjectKey(Kind.SECRET, Marks.SYSTEM_NAMESPACE, secretName);
    }
}
