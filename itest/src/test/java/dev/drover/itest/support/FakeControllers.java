package dev.drover.itest.support;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import java.util.List;

/** Writes the status that an edge's kubelets, and the controllers that the sandbox does not run, would write. */
public final class FakeControllers {
    private FakeControllers() {}

    /** Merges some YAML into the status of an object. */
    public static void patchStatus(TestCluster edge, ObjectRef ref, String status) {
        String group = ref.apiVersion().replaceFirst("/?[^/]*$", "");
        edge.kubectl(
                        "patch",
                        ref.plural() + (group.isEmpty() ? "" : "." + group),
                        ref.name(),
                        "--namespace=" + ref.namespace(),
                        "--subresource=status",
                        "--type=merge",
                        "--patch=" + Json.write(TestCluster.yaml("status: " + status)))
                .orFail();
    }

    /** Returns the pods in a phase whose names start with the workload's name. */
    public static List<ObjectRef> pods(TestCluster edge, ObjectRef workload, String phase) {
        ObjectRef pod = new ObjectRef("v1", "Pod", workload.namespace(), "");
        return edge.listLike(pod).stream()
                .filter(each -> each.at("/status/phase").asText().equals(phase))
                .map(each -> each.path("metadata"))
                .filter(metadata -> !metadata.has("deletionTimestamp"))
                .map((JsonNode metadata) -> pod.named(metadata.path("name").asText()))
                .filter(each -> each.name().startsWith(workload.name() + "-"))
                .toList();
    }

    /** Waits until a Job has so many running pods, and ends them in a phase. */
    public static void endPods(TestCluster edge, ObjectRef job, int pods, String phase) {
        eventually(() -> assertThat(pods(edge, job, "Running"))
                .as("the pods of %s on %s", job, edge)
                .hasSize(pods));
        pods(edge, job, "Running")
                .forEach(pod -> patchStatus(edge, pod, "{phase: %s, conditions: null}".formatted(phase)));
    }
}
