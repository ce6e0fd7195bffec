package dev.drover.cli.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.http.ApiReader;
import dev.drover.report.rules.PodDiagnosis;
import dev.drover.report.rules.PodDiagnosis.WorstPod;
import dev.drover.report.rules.WorkloadPods;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Finds the pod and the container whose log {@code drover logs} shows. Each call blocks. */
public record PodFinder(ApiReader server, String namespace) {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Kind CRON_JOB = new Kind("batch", "CronJob");
    private static final String DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container";

    /** The worst pod of an object, and how many pods the object has. */
    public record Choice(WorstPod worst, int pods) {
        public String name() {
            return worst.pod().at("/metadata/name").asText();
        }

        /** The container that fails, or else the one that kubectl would take. */
        public String container() {
            return Stream.of(worst.container(), Ownership.annotation(worst.pod(), DEFAULT_CONTAINER))
                    .filter(name -> !name.isEmpty())
                    .findFirst()
                    .orElseGet(() -> worst.pod().at("/spec/containers/0/name").asText());
        }
    }

    /** {@code kinds} has the kinds that the user may have named, as well as pods and Jobs. */
    public Choice find(ApiDiscovery kinds, ApiResource resource, String name) {
        ObjectKey key = new ObjectKey(resource.kind(), namespace, name);
        ObjectNode object = server.get(ApiPaths.object(resource, resource.preferredVersion(), key), TIMEOUT)
                .join()
                .orThrow();
        List<JsonNode> pods = key.is(Kind.POD)
                ? List.of(object)
                : podsOf(kinds, key.is(CRON_JOB) ? newestJob(kinds, object) : object);
        return new Choice(
                PodDiagnosis.worst(pods)
                        .orElseThrow(() -> new DroverException(
                                key + " has no pod; `drover get events -n " + namespace + "` may say why")),
                pods.size());
    }

    private JsonNode newestJob(ApiDiscovery kinds, JsonNode cronJob) {
        return server.list(kinds.find(Kind.JOB).orElseThrow(), namespace).join().stream()
                .filter(job -> WorkloadPods.owns(cronJob, job))
                .max(Comparator.comparing(
                        job -> job.at("/metadata/creationTimestamp").asText()))
                .orElseThrow(() -> new DroverException(ObjectKey.of(cronJob) + " has no Job"));
    }

    /** A Service owns none of its pods, and another project's workload may own them through objects of its own. */
    private List<JsonNode> podsOf(ApiDiscovery kinds, JsonNode workload) {
        String selector = WorkloadPods.selector(workload);
        if (selector.isEmpty()) {
            throw new DroverException(ObjectKey.of(workload) + " selects no pods; name a pod or a workload");
        }
        boolean ownsItsPods = PodDiagnosis.appliesTo(Kind.of(workload));
        return server.listLabelled(kinds.find(Kind.POD).orElseThrow(), namespace, selector).join().stream()
                .filter(pod -> !ownsItsPods || WorkloadPods.owns(workload, pod))
                .map(JsonNode.class::cast)
                .toList();
    }
}
