package dev.drover.status;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.hub.HubLedger;
import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.Ledger;
import dev.drover.spi.HubWrite;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Sends status writes, Events and the dialects' writes to the hub's API server, and classifies the responses. */
public record HubStatusWriter(KubeClient server, HubQueries hub, HubLedger ledger) implements StatusWriter {
    @Override
    public CompletableFuture<Result> write(StatusWrite write, Duration timeout) {
        HubObject object = write.object();
        ApiResource resource = hub.discovery().find(object.key().kind()).orElseThrow();
        String path = ApiPaths.object(resource, resource.preferredVersion(), object.key())
                + (resource.hasStatus() ? "/status" : "");
        ApiRequest request;
        if (write.isPartial()) {
            ObjectNode patch = Json.object().set("status", write.status().tree());
            patch.putObject("metadata").put("uid", object.uid());
            request = ApiRequest.mergePatch(path, patch);
        } else {
            ArrayNode patch = onVersionOf(object);
            addOperation(patch, "add", "/status").set("value", write.status().tree());
            if (write.status().isEmpty()) { // A schema may require fields of a status, but hardly the status itself.
                addOperation(patch, "remove", "/status");
            }
            request = ApiRequest.jsonPatch(path, patch);
        }
        return server.send(request.forMetadata().withTimeout(timeout))
                .thenApply(response -> classify(response, object.key()));
    }

    @Override
    public CompletableFuture<Result> writeObject(HubWrite.Write write, Duration timeout) {
        if (write instanceof HubWrite.Status status) {
            return write(new StatusWrite(status.object(), status.status(), false), timeout);
        }
        ObjectKey key = write.key();
        ApiResource resource = hub.discovery().find(key.kind()).orElse(null);
        if (resource == null) {
            return CompletableFuture.completedFuture(new Result(Outcome.FAILED, "it does not serve " + key.kind()));
        }
        return server.send(request(write, resource).withTimeout(timeout))
                .thenApply(response -> classify(response, key));
    }

    private static ApiRequest request(HubWrite.Write write, ApiResource resource) {
        String version = resource.preferredVersion();
        String path = ApiPaths.object(resource, version, write.key());
        if (write instanceof HubWrite.Delete delete) {
            HubObject object = delete.object();
            return ApiRequest.delete(path, object.uid(), object.resourceVersion());
        }
        if (write instanceof HubWrite.Patch patch) {
            // A merge patch would lose the nulls in a value.
            ArrayNode operations = onVersionOf(patch.object());
            patch.parts().tree().forEachEntry((pointer, value) -> {
                String op = value.isNull() ? "remove" : "add";
                addOperation(operations, op, pointer).set("value", value);
            });
            return ApiRequest.jsonPatch(path, operations).forMetadata();
        }
        String collection = ApiPaths.collection(resource, version, write.key().namespace());
        ObjectNode body = ((HubWrite.Create) write).object().tree();
        return ApiRequest.create(collection, body).forMetadata();
    }

    /** The start of a JSON patch that conflicts with any other version of the object. */
    private static ArrayNode onVersionOf(HubObject object) {
        ArrayNode patch = Json.array();
        addOperation(patch, "replace", "/metadata/resourceVersion").put("value", object.resourceVersion());
        return patch;
    }

    private static ObjectNode addOperation(ArrayNode patch, String op, String path) {
        return patch.addObject().put("op", op).put("path", path);
    }

    private static Result classify(ApiResponse response, ObjectKey key) {
        if (response.isOk()) {
            return new Result(Outcome.WRITTEN, response.resourceVersion());
        }
        if (response.isConflict() || response.isAbsent(key)) {
            return new Result(Outcome.STALE, response.message());
        }
        boolean isInvalid = response.code() == 400 || response.code() == 422;
        return new Result(isInvalid ? Outcome.INVALID : Outcome.FAILED, response.message());
    }

    @Override
    public CompletableFuture<Result> createEvent(CanonicalJson event, Duration timeout) {
        ObjectNode body = event.tree();
        String events = ApiPaths.collection("v1", "events", ObjectKey.of(body).namespace());
        return server.send(ApiRequest.create(events, body).withTimeout(timeout)).thenApply(response -> {
            if (response.isOk() || response.isConflict()) {
                return new Result(Outcome.WRITTEN, "");
            }
            return new Result(response.isOutage() ? Outcome.FAILED : Outcome.INVALID, response.message());
        });
    }

    @Override
    public boolean isInLedger(Kind kind) {
        return ledger.current().kinds().containsKey(kind);
    }

    @Override
    public CompletableFuture<Void> addToLedger(Kind kind) {
        Ledger.Entry entry =
                new Ledger.Entry(hub.discovery().find(kind).orElseThrow().preferredVersion(), hub.isCustom(kind));
        return ledger.update(stored -> new HubLedger.Change(stored.withKinds("", Map.of(kind, entry)), () -> {}));
    }
}
