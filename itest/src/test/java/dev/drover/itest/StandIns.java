package dev.drover.itest;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import java.util.List;

/** Does on an edge what its kubelets, and the controllers that the sandbox does not run, would do. */
final class StandIns {
    private StandIns() {}

    /** Merges some YAML into the status of an object. */
    static void report(Site edge, Ref ref, String status) {
        String group = ref.apiVersion().replaceFirst("/?[^/]*$", "");
        edge.kubectl(
                        "patch",
                        ref.plural() + (group.isEmpty() ? "" : "." + group),
                        ref.name(),
                        "--namespace=" + ref.namespace(),
                        "--subresource=status",
                        "--type=merge",
                        "--patch=" + Json.write(Site.yaml("status: " + status)))
                .orFail();
    }

    /** The pods in a phase whose names start with that of their workload. */
    static List<Ref> pods(Site edge, Ref workload, String phase) {
        Ref pod = new Ref("v1", "Pod", workload.namespace(), "");
        return edge.listLike(pod).stream()
                .filter(each -> each.at("/status/phase").asText().equals(phase))
                .map(each -> each.path("metadata"))
                .filter(metadata -> !metadata.has("deletionTimestamp"))
                .map((JsonNode metadata) -> pod.named(metadata.path("name").asText()))
                .filter(each -> each.name().startsWith(workload.name() + "-"))
                .toList();
    }

    /** Waits until a Job has so many running pods, and ends them in a phase. */
    static void end(Site edge, Ref job, int pods, String phase) {
        eventually(() -> assertThat(pods(edge, job, "Running"))
                .as("the pods of %s on %s", job, edge)
                .hasSize(pods));
        pods(edge, job, "Running").forEach(pod -> report(edge, pod, "{phase: %s, conditions: null}".formatted(phase)));
    }
}
