package dev.drover.edge;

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
public record Calls(ApiServer server, String ownerId, long count, Duration timeout) {
    public CompletableFuture<Outcome> perform(Resource resource, String version, ObjectKey key, Action.Call call) {
        if (call instanceof Action.Survey) {
            return Surveyor.survey(server, key, ownerId);
        }
        Request request = call instanceof Action.Vet vet
                ? Request.dryCreate(ApiPaths.collection(resource, version, key.namespace()), stamped(vet.put()))
                : request(call, ApiPaths.object(resource, version, key));
        return server.send(request.within(timeout)).thenApply(reply -> Outcomes.read(key, call, reply));
    }

    private Request request(Action.Call call, String path) {
        if (call instanceof Action.Create create) {
            ObjectNode body = stamped(create.put());
            // No object has version 1, so this creates, or conflicts if the name is taken.
            body.withObjectProperty("metadata").put("resourceVersion", "1");
            return Request.apply(path, body).forMetadata();
        }
        if (call instanceof Action.Update update) {
            ObjectNode body = stamped(update.put());
            ObjectNode metadata = body.withObjectProperty("metadata").put("uid", update.uid());
            Optional.ofNullable(update.resourceVersion())
                    .ifPresent(version -> metadata.put("resourceVersion", version));
            return Request.apply(path, body).forMetadata();
        }
        if (call instanceof Action.Mark mark) {
            ObjectNode patch = Json.object();
            patch.putObject("metadata")
                    .put("uid", mark.uid())
                    .set("annotations", mark.put().records(count));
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

    private ObjectNode stamped(Order.Put put) {
        return put.stamped(count);
    }

    private static ObjectNode guard(ObjectNode patch, String uid, String resourceVersion) {
        return patch.putObject("metadata").put("uid", uid).put("resourceVersion", resourceVersion);
    }
}
