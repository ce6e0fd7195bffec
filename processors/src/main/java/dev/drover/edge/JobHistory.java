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
import dev.drover.model.Problem;
import dev.drover.model.Reason;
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

    /** A watch of an object that every cluster has. Without a resource version, it starts with an event for that. */
    private static final String CONTROL = ApiPaths.collection("v1", "namespaces", "")
            + "?fieldSelector=metadata.name%3Dkube-system&watch=true&timeoutSeconds=1";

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
        return server.send(Request.get(replay).within(timeout))
                .thenApply(reply -> read(job, intent, reply))
                .thenCompose(outcome -> outcome instanceof Outcome.JobNeverCreated
                        ? server.send(Request.get(CONTROL).within(timeout)).thenApply(JobHistory::readControl)
                        : CompletableFuture.completedFuture(outcome));
    }

    /**
     * A replay without events looks the same as one whose events a proxy has swallowed, and the server sends no
     * bookmark while no Job changes. So it counts only if the control watch shows an event. An account that may not
     * watch Namespaces has no such check.
     */
    static Outcome readControl(Reply reply) {
        boolean hasEvent =
                reply.isOk() && reply.body().lines().map(Json::tryParse).anyMatch(event -> event.has("type"));
        if (hasEvent || reply.code() == 403) {
            return new Outcome.JobNeverCreated();
        }
        String cause = reply.isOk() ? "the edge's watches arrive without their events" : reply.message();
        return new Outcome.Unanswered(
                new Problem(Reason.UNREACHABLE, "it is not known whether the Job was created: " + cause));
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
