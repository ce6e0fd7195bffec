package dev.drover.edge;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Request;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Resource;
import dev.drover.plan.Action;
import dev.drover.plan.ClientSideMerge;
import dev.drover.plan.Outcome;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Turns an action into a request to one edge. Each is guarded, and so safe to repeat.
 *
 * @param ownerId the id that the copies carry
 * @param count the hub's counter, for them to record
 */
public record Calls(ApiServer server, String ownerId, long count, Duration timeout, Bodies bodies) {
    /** Gives what {@link ApplyBody#of} would. */
    public interface Bodies {
        ApplyBody of(Order.Put put, long count);
    }

    public CompletableFuture<Outcome> perform(Resource resource, String version, ObjectKey key, Action.Call call) {
        if (call instanceof Action.Survey) {
            return Surveyor.survey(server, key, ownerId);
        }
        if (call instanceof Action.TraceJob trace) {
            return JobHistory.trace(server, key, trace.run(), timeout);
        }
        Request request;
        if (call instanceof Action.Vet vet) {
            request = Request.dryCreate(
                    ApiPaths.collection(resource, version, key.namespace()),
                    vet.put().stamped(count));
        } else if (call instanceof Action.Create create && create.repeatsKeys()) {
            request = Request.create(
                            ApiPaths.collection(resource, version, key.namespace()),
                            create.put().stamped(count))
                    .strictly()
                    .forMetadata();
        } else {
            request = request(call, ApiPaths.object(resource, version, key));
        }
        return server.send(request.within(timeout)).thenApply(reply -> Outcomes.read(key, call, reply));
    }

    private Request request(Action.Call call, String path) {
        if (call instanceof Action.Create create) {
            // No object has version 1, so this creates, or conflicts if the name is taken.
            return apply(path, create.put(), Json.object().put("resourceVersion", "1"));
        }
        if (call instanceof Action.Update update) {
            ClientSideMerge merge = update.merge();
            if (merge != null) {
                return Request.jsonPatch(path, merge.operations(update.put().stamped(count)))
                        .strictly()
                        .forMetadata();
            }
            ObjectNode guard = Json.object().put("uid", update.uid());
            Optional.ofNullable(update.resourceVersion()).ifPresent(version -> guard.put("resourceVersion", version));
            return apply(path, update.put(), guard);
        }
        if (call instanceof Action.Mark mark) {
            return Request.jsonPatch(path, operations(mark)).forMetadata();
        }
        if (call instanceof Action.Adopt adopt) {
            ObjectNode patch = Json.object();
            ObjectNode metadata = guard(patch, adopt.uid(), adopt.resourceVersion());
            metadata.putObject("labels").put(Marks.HUB, ownerId).putNull(Marks.RELEASED_BY);
            ObjectNode marks = adopt.put().stamped(count).withObject("/metadata/annotations");
            metadata.set("annotations", marks.retain(Marks.ANNOTATIONS).putNull(Marks.HASH));
            return Request.mergePatch(path, patch).forMetadata();
        }
        if (call instanceof Action.TakeOver takeOver) {
            ObjectNode patch = Json.object();
            guard(patch, takeOver.uid(), takeOver.resourceVersion())
                    .set("managedFields", Json.parse(takeOver.managedFields()));
            return Request.mergePatch(path, patch);
        }
        if (call instanceof Action.Release release) {
            ObjectNode patch = Json.object();
            ObjectNode metadata = guard(patch, release.uid(), release.resourceVersion());
            metadata.putObject("labels").putNull(Marks.HUB).put(Marks.RELEASED_BY, ownerId);
            Marks.ANNOTATIONS.stream()
                    .filter(mark -> !mark.equals(Marks.SOURCE_UID))
                    .forEach(metadata.putObject("annotations")::putNull);
            return Request.mergePatch(path, patch);
        }
        return call instanceof Action.Delete delete
                ? Request.delete(path, delete.uid(), delete.resourceVersion())
                : Request.get(path);
    }

    private ArrayNode operations(Action.Mark mark) {
        JsonPointer annotations = JsonPointer.compile("/metadata/annotations");
        ArrayNode operations = Json.array().add(operation("test", JsonPointer.compile("/metadata/uid"), mark.uid()));
        if (mark.count() > 0) {
            operations.add(operation("test", annotations.appendProperty(Marks.COUNT), Long.toString(mark.count())));
        }
        Json.stringMap(mark.put().records(count))
                .forEach((name, value) -> operations.add(operation("add", annotations.appendProperty(name), value)));
        return operations;
    }

    private static ObjectNode operation(String name, JsonPointer field, String value) {
        return Json.object().put("op", name).put("path", field.toString()).put("value", value);
    }

    private Request apply(String path, Order.Put put, ObjectNode guard) {
        return Request.apply(path, bodies.of(put, count).guardedBy(guard)).forMetadata();
    }

    private static ObjectNode guard(ObjectNode patch, String uid, String resourceVersion) {
        return patch.putObject("metadata").put("uid", uid).put("resourceVersion", resourceVersion);
    }
}
