package dev.drover.edge;

import static dev.drover.core.Ownership.annotation;
import static dev.drover.core.ProblemReason.UNREACHABLE;
import static dev.drover.kube.ApiPaths.escape;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.copy.JobRun;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.delivery.rules.RequestOutcome.NoResponse;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Finds out whether a request to create a Job has landed on an edge, also if the Job has been deleted since. A watch
 * from a resource version before the request replays every event after it, or answers 410 if the server no longer can.
 */
public final class JobCreationTracer {
    /** The server sends the past events at once, and ends the watch after this time. */
    private static final int REPLAY_SECONDS = 2;

    private static final int GONE = 410;

    /** A watch of an object that every cluster has. Without a resource version, it starts with an ADDED event. */
    private static final String CONTROL = ApiPaths.collection("v1", "namespaces", "")
            + "?fieldSelector=metadata.name%3Dkube-system&watch=true&timeoutSeconds=1";

    private JobCreationTracer() {}

    /** The current resource version of the edge's Jobs. Any list carries it, so this list selects no Job. */
    static CompletableFuture<String> currentResourceVersion(KubeClient server) {
        String path = listPath(new ObjectKey(Kind.JOB, Ownership.SYSTEM_NAMESPACE, "none"));
        return server.send(ApiRequest.get(path)).thenApply(response -> {
            String version = response.orThrow().at("/metadata/resourceVersion").asText();
            if (version.isEmpty()) {
                throw new DroverException("the edge lists its Jobs without a resource version");
            }
            return version;
        });
    }

    public static CompletableFuture<RequestOutcome> trace(
            KubeClient server, ObjectKey job, JobRun intent, Duration timeout) {
        String replay = listPath(job) + "&watch=true&timeoutSeconds=" + REPLAY_SECONDS + "&resourceVersion="
                + escape(intent.intentVersion());
        return server.get(replay, timeout)
                .thenApply(response -> read(job, intent, response))
                .thenCompose(outcome -> outcome instanceof RequestOutcome.JobNeverCreated
                        ? server.get(CONTROL, timeout).thenApply(JobCreationTracer::readControl)
                        : completedFuture(outcome));
    }

    /**
     * A replay without events looks the same as one whose events a proxy has swallowed, and the server sends no
     * bookmark while no Job changes. So it counts only if the control watch shows an event. An account that may not
     * watch Namespaces has no such check.
     */
    static RequestOutcome readControl(ApiResponse response) {
        boolean hasEvent =
                response.isOk() && response.body().lines().map(Json::tryParse).anyMatch(event -> event.has("type"));
        if (hasEvent || response.code() == 403) {
            return new RequestOutcome.JobNeverCreated();
        }
        String cause = response.isOk() ? "the edge's watches arrive without their events" : response.message();
        return new NoResponse(new Problem(UNREACHABLE, "it is not known whether the Job was created: " + cause));
    }

    private static String listPath(ObjectKey job) {
        return ApiPaths.collection(Kind.JOB.apiVersion("v1"), "jobs", job.namespace()) + "?fieldSelector="
                + escape("metadata.name=" + job.name());
    }

    static RequestOutcome read(ObjectKey job, JobRun intent, ApiResponse response) {
        if (!response.isOk() && response.code() != GONE) {
            return ResponseClassifier.read(job, new Action.TraceJob(intent), response);
        }
        List<JsonNode> events = response.body().lines().map(Json::tryParse).toList();
        if (response.isOk() && events.isEmpty()) {
            return new RequestOutcome.JobNeverCreated();
        }
        return new RequestOutcome.JobMayHaveRun(events.stream()
                .map(event -> event.path("object"))
                .filter(object -> annotation(object, Ownership.SOURCE_UID).equals(intent.uid()))
                .reduce((earlier, later) -> later)
                .map(last -> JobRun.of(intent.uid(), last.path("status")))
                .orElseGet(() -> new JobRun(intent.uid(), CanonicalJson.EMPTY)));
    }
}
