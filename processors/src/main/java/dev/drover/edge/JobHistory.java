package dev.drover.edge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.Document;
import dev.drover.model.DroverException;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Run;
import dev.drover.plan.Action;
import dev.drover.plan.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Finds out whether a request to create a Job has landed on an edge, also if the Job has been deleted since. A watch
 * from a resource version before the request replays every event after it, or answers 410 if the server no longer can.
 */
final class JobHistory {
    /** The server sends the past events at once, and ends the watch after this time. */
    private static final int REPLAY_SECONDS = 2;

    private static final int GONE = 410;

    private JobHistory() {}

    /** The present resource version of the edge's Jobs. Any listing has it, so this one asks for no Job. */
    static CompletableFuture<String> presentVersion(ApiServer server) {
        return server.send(Request.get(selecting(new ObjectKey(Kind.JOB, Marks.SYSTEM_NAMESPACE, "none"))))
                .thenApply(reply -> {
                    String version =
                            reply.orThrow().at("/metadata/resourceVersion").asText();
                    if (version.isEmpty()) {
                        throw new DroverException("the edge lists its Jobs without a resource version");
                    }
                    return version;
                });
    }

    static CompletableFuture<Outcome> trace(ApiServer server, ObjectKey job, Run intent, Duration timeout) {
        String replay = selecting(job) + "&watch=true&timeoutSeconds=" + REPLAY_SECONDS + "&resourceVersion="
                + ApiPaths.escape(intent.intentVersion());
        return server.send(Request.get(replay).within(timeout)).thenApply(reply -> read(job, intent, reply));
    }

    private static String selecting(ObjectKey job) {
        return ApiPaths.collection(Kind.JOB.apiVersion("v1"), "jobs", job.namespace()) + "?fieldSelector="
                + ApiPaths.escape("metadata.name=" + job.name());
    }

    static Outcome read(ObjectKey job, Run intent, Reply reply) {
        if (!reply.isOk() && reply.code() != GONE) {
            return Outcomes.read(job, new Action.TraceJob(intent), reply);
        }
        List<JsonNode> events = reply.body().lines().map(Json::tryParse).toList();
        if (reply.isOk() && events.isEmpty()) {
            return new Outcome.JobNeverCreated();
        }
        return new Outcome.JobMayHaveRun(events.stream()
                .map(event -> event.path("object"))
                .filter(object -> Marks.annotation(object, Marks.SOURCE_UID).equals(intent.uid()))
                .reduce((earlier, later) -> later)
                .map(last -> Run.of(intent.uid(), last.path("status")))
                .orElseGet(() -> new Run(intent.uid(), Document.EMPTY)));
    }
}
