package dev.drover.push;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.fields.ClientSideMerge;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.edge.JobCreationTracer;
import dev.drover.edge.ResponseClassifier;
import dev.drover.kube.http.ApiPaths;
import dev.drover.kube.http.ApiRequest;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Turns an action into a request to one edge. Each is guarded, and so safe to repeat.
 *
 * @param ownerId the id that the copies carry
 * @param count the hub's counter, for them to record
 */
public record EdgeRequests(KubeClient server, String ownerId, long count, Duration timeout, Bodies bodies) {
    /** Gives what {@link ApplyBody#of} would. */
    public interface Bodies {
        ApplyBody of(DesiredState.Put put, long count);
    }

    public CompletableFuture<RequestOutcome> perform(
            ApiResource resource, String version, ObjectKey key, Action.Call call) {
        if (call instanceof Action.Survey) {
            return ContentsLister.survey(server, key, ownerId);
        }
        if (call instanceof Action.TraceJob trace) {
            return JobCreationTracer.trace(server, key, trace.run(), timeout);
        }
        ApiRequest request;
        if (call instanceof Action.Vet vet) {
            request = ApiRequest.dryCreate(
                    ApiPaths.collection(resource, version, key.namespace()),
                    vet.put().stamped(count));
        } else if (call instanceof Action.Create create && create.repeatsKeys()) {
            request = ApiRequest.create(
                            ApiPaths.collection(resource, version, key.namespace()),
                            create.put().stamped(count))
                    .strictly()
                    .forMetadata();
        } else {
            request = request(call, ApiPaths.object(resource, version, key));
        }
        return server.send(request.within(timeout)).thenApply(response -> ResponseClassifier.read(key, call, response));
    }

    private ApiRequest request(Action.Call call, String path) {
        if (call instanceof Action.Create create) {
            // No object has version 1, so this creates, or conflicts if the name is taken.
            return apply(path, create.put(), Json.object().put("resourceVersion", "1"));
        }
        if (call instanceof Action.Update update) {
            ClientSideMerge merge = update.merge();
            if (merge != null) {
                return ApiRequest.jsonPatch(path, merge.operations(update.put().stamped(count)))
                        .strictly()
                        .forMetadata();
            }
            ObjectNode guard = Json.object().put("uid", update.uid());
            Optional.ofNullable(update.resourceVersion()).ifPresent(version -> guard.put("resourceVersion", version));
            return apply(path, update.put(), guard);
        }
        if (call instanceof Action.Mark mark) {
            return ApiRequest.jsonPatch(path, operations(mark)).forMetadata();
        }
        if (call instanceof Action.Adopt adopt) {
            ObjectNode patch = Json.object();
            ObjectNode metadata = guard(patch, adopt.uid(), adopt.resourceVersion());
            metadata.putObject("labels").put(Ownership.HUB, ownerId).putNull(Ownership.RELEASED_BY);
            ObjectNode marks = adopt.put().stamped(count).withObject("/metadata/annotations");
            metadata.set("annotations", marks.retain(Ownership.ANNOTATIONS).putNull(Ownership.HASH));
            return ApiRequest.mergePatch(path, patch).forMetadata();
        }
        if (call instanceof Action.TakeOver takeOver) {
            ObjectNode patch = Json.object();
            guard(patch, takeOver.uid(), takeOver.resourceVersion())
                    .set("managedFields", Json.parse(takeOver.managedFields()));
            return ApiRequest.mergePatch(path, patch);
        }
        if (call instanceof Action.Release release) {
            ObjectNode patch = Json.object();
            ObjectNode metadata = guard(patch, release.uid(), release.resourceVersion());
            metadata.putObject("labels").putNull(Ownership.HUB).put(Ownership.RELEASED_BY, ownerId);
            Ownership.ANNOTATIONS.stream()
                    .filter(mark -> !mark.equals(Ownership.SOURCE_UID))
                    .forEach(metadata.putObject("annotations")::putNull);
            return ApiRequest.mergePatch(path, patch);
        }
        return call instanceof Action.Delete delete
                ? ApiRequest.delete(path, delete.uid(), delete.resourceVersion())
                : ApiRequest.get(path);
    }

    private ArrayNode operations(Action.Mark mark) {
        JsonPointer annotations = JsonPointer.compile("/metadata/annotations");
        ArrayNode operations = Json.array().add(operation("test", JsonPointer.compile("/metadata/uid"), mark.uid()));
        if (mark.count() > 0) {
            operations.add(operation("test", annotations.appendProperty(Ownership.COUNT), Long.toString(mark.count())));
        }
        Json.stringMap(mark.put().records(count))
                .forEach((name, value) -> operations.add(operation("add", annotations.appendProperty(name), value)));
        return operations;
    }

    private static ObjectNode operation(String name, JsonPointer field, String value) {
        return Json.object().put("op", name).put("path", field.toString()).put("value", value);
    }

    private ApiRequest apply(String path, DesiredState.Put put, ObjectNode guard) {
        return ApiRequest.apply(path, bodies.of(put, count).guardedBy(guard)).forMetadata();
    }

    private static ObjectNode guard(ObjectNode patch, String uid, String resourceVersion) {
        return patch.putObject("metadata").put("uid", uid).put("resourceVersion", resourceVersion);
    }
}
