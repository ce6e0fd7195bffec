package dev.drover.push;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.team.PodSecurityLevel;
import dev.drover.delivery.fields.ClientSideMerge;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.edge.JobCreationTracer;
import dev.drover.edge.ResponseClassifier;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Turns a planned action into an HTTP request to one edge, and sends it. Each write has a precondition, and so is safe
 * to repeat.
 *
 * @param ownerId the value of the ownership label on the copies
 * @param epoch the hub's epoch, which the copies record
 * @param user the user as whom the copy is read and written; empty for Drover itself
 */
public record EdgeRequests(
        KubeClient server, String ownerId, long epoch, Optional<String> user, Duration timeout, Bodies bodies) {
    /** Returns the same as {@link ApplyBody#of}, possibly from a cache. */
    public interface Bodies {
        ApplyBody of(DesiredState.Put put, long epoch);
    }

    public CompletableFuture<RequestOutcome> perform(
            ApiResource resource, String version, ObjectKey key, Action.Call call) {
        if (call instanceof Action.ListContents) {
            return ContentsLister.listContents(server, key, ownerId);
        }
        if (call instanceof Action.TraceJob trace) {
            return JobCreationTracer.trace(server, key, trace.run(), timeout);
        }
        ApiRequest request;
        if (call instanceof Action.DryRunCreate dryRun) {
            String collection = ApiPaths.collection(resource, version, key.namespace());
            request = ApiRequest.dryCreate(collection, dryRun.put().stamped(epoch));
        } else if (call instanceof Action.Create create && create.repeatsKeys()) {
            String collection = ApiPaths.collection(resource, version, key.namespace());
            request = ApiRequest.create(collection, create.put().stamped(epoch))
                    .withStrictValidation()
                    .forMetadata();
        } else {
            request = request(call, ApiPaths.object(resource, version, key));
        }
        return server.send(request.as(user).withTimeout(timeout))
                .thenApply(response -> ResponseClassifier.read(key, call, response));
    }

    private ApiRequest request(Action.Call call, String path) {
        if (call instanceof Action.Create create) {
            // No object has version 1, so this creates, or conflicts if the name is taken.
            return apply(path, create.put(), Json.object().put("resourceVersion", "1"));
        }
        if (call instanceof Action.Update update) {
            ClientSideMerge merge = update.merge();
            if (merge != null) {
                return ApiRequest.jsonPatch(path, merge.operations(update.put().stamped(epoch)))
                        .withStrictValidation()
                        .forMetadata();
            }
            ObjectNode preconditions = Json.object().put("uid", update.uid());
            Optional.ofNullable(update.resourceVersion())
                    .ifPresent(version -> preconditions.put("resourceVersion", version));
            return apply(path, update.put(), preconditions);
        }
        if (call instanceof Action.PatchAnnotations annotate) {
            return ApiRequest.jsonPatch(path, operations(annotate)).forMetadata();
        }
        if (call instanceof Action.Adopt adopt) {
            ObjectNode patch = Json.object();
            ObjectNode metadata = withPreconditions(patch, adopt.uid(), adopt.resourceVersion());
            metadata.putObject("labels").put(Ownership.HUB, ownerId).putNull(Ownership.RELEASED_BY);
            ObjectNode annotations = adopt.put().stamped(epoch).withObject("/metadata/annotations");
            metadata.set(
                    "annotations", annotations.retain(Ownership.ANNOTATIONS).putNull(Ownership.HASH));
            return ApiRequest.mergePatch(path, patch).forMetadata();
        }
        if (call instanceof Action.TakeOverFields takeOver) {
            ObjectNode patch = Json.object();
            withPreconditions(patch, takeOver.uid(), takeOver.resourceVersion())
                    .set("managedFields", Json.parse(takeOver.managedFields()));
            return ApiRequest.mergePatch(path, patch);
        }
        if (call instanceof Action.EnforcePodSecurity enforce) {
            ObjectNode patch = Json.object();
            withPreconditions(patch, enforce.uid(), enforce.resourceVersion())
                    .putObject("labels")
                    .put(PodSecurityLevel.LABEL, enforce.level().text());
            return ApiRequest.mergePatch(path, patch);
        }
        if (call instanceof Action.Release release) {
            ObjectNode patch = Json.object();
            ObjectNode metadata = withPreconditions(patch, release.uid(), release.resourceVersion());
            metadata.putObject("labels").putNull(Ownership.HUB).put(Ownership.RELEASED_BY, ownerId);
            Ownership.ANNOTATIONS.stream()
                    .filter(name -> !name.equals(Ownership.SOURCE_UID))
                    .forEach(metadata.putObject("annotations")::putNull);
            return ApiRequest.mergePatch(path, patch);
        }
        return call instanceof Action.Delete delete
                ? ApiRequest.delete(path, delete.uid(), delete.resourceVersion())
                : ApiRequest.get(path);
    }

    private ArrayNode operations(Action.PatchAnnotations annotate) {
        JsonPointer annotations = JsonPointer.compile("/metadata/annotations");
        ArrayNode operations =
                Json.array().add(operation("test", JsonPointer.compile("/metadata/uid"), annotate.uid()));
        if (annotate.count() > 0) {
            operations.add(
                    operation("test", annotations.appendProperty(Ownership.COUNT), Long.toString(annotate.count())));
        }
        Json.stringMap(annotate.put().bookkeepingAnnotations(epoch))
                .forEach((name, value) -> operations.add(operation("add", annotations.appendProperty(name), value)));
        return operations;
    }

    private static ObjectNode operation(String name, JsonPointer field, String value) {
        return Json.object().put("op", name).put("path", field.toString()).put("value", value);
    }

    private ApiRequest apply(String path, DesiredState.Put put, ObjectNode preconditions) {
        return ApiRequest.apply(path, bodies.of(put, epoch).withPreconditions(preconditions))
                .forMetadata();
    }

    private static ObjectNode withPreconditions(ObjectNode patch, String uid, String resourceVersion) {
        return patch.putObject("metadata").put("uid", uid).put("resourceVersion", resourceVersion);
    }
}
