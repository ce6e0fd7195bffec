package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.core.Ownership;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Counts Drover's writes to a hub by what they are for. It reads the API server's audit log, because the server's
 * metrics do not tell one ConfigMap from another. A request that the hub refuses counts too.
 */
final class HubAuditLog {
    enum Purpose {
        PACKS("revision packs", false),
        RECORD("the rollout record", true),
        COUNTER("the counter", true),
        POLICY_STATUS("the policy's status", true),
        WORKLOAD_STATUS("workloads' status", true),
        EDGE_STATUS("EdgeCluster status", false),
        EVENTS("Events", true),
        OTHER("anything else", false);

        final String text;

        /** Whether such writes follow the edges through a rollout, so that a longer rollout may have more. */
        final boolean isProgress;

        Purpose(String text, boolean isProgress) {
            this.text = text;
            this.isProgress = isProgress;
        }
    }

    private static final String POLICY = """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [RequestReceived]
            rules:
              - level: None
                resources: [{group: coordination.k8s.io, resources: [leases]}]
              - level: Metadata
                verbs: [create, update, patch, delete, deletecollection]
            """;

    private final Path log;
    private final Path policy;

    HubAuditLog(Path log) {
        this.log = log;
        this.policy = log.resolveSibling("audit-policy.yaml");
        try {
            Files.writeString(policy, POLICY);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String[] apiServerFlags() {
        return new String[] {"--audit-policy-file=" + policy, "--audit-log-path=" + log};
    }

    /** Runs an action, and returns the purpose of each write that Drover made meanwhile. The hub must be quiet. */
    List<Purpose> during(Runnable action) {
        int before = lines().size();
        action.run();
        return lines().stream()
                .skip(before)
                .map(JsonBytes::parse)
                .filter(HubAuditLog::isByDrover)
                .map(entry -> purposeOf(entry.path("objectRef")))
                .toList();
    }

    /** The benchmark uses Drover's HTTP client, so only the field manager tells its edits from Drover's writes. */
    private static boolean isByDrover(JsonNode entry) {
        return entry.path("userAgent").asText().equals(Ownership.MANAGER)
                && !entry.path("requestURI").asText().contains("fieldManager=" + ClusterClient.FIELD_MANAGER);
    }

    private static Purpose purposeOf(JsonNode target) {
        String resource = target.path("resource").asText();
        String name = target.path("name").asText();
        if (target.path("subresource").asText().equals("status")) {
            return switch (resource) {
                case "propagations" -> Purpose.POLICY_STATUS;
                case "edgeclusters" -> Purpose.EDGE_STATUS;
                default -> Purpose.WORKLOAD_STATUS;
            };
        }
        if (resource.equals("configmaps") && target.path("namespace").asText().equals(Ownership.SYSTEM_NAMESPACE)) {
            if (name.startsWith("revisions-")) {
                return Purpose.PACKS;
            }
            return name.startsWith("rollout-") ? Purpose.RECORD : Purpose.COUNTER;
        }
        return resource.equals("events") ? Purpose.EVENTS : Purpose.OTHER;
    }

    private List<String> lines() {
        try {
            return Files.readAllLines(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
