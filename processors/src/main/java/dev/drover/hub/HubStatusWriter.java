package dev.drover.hub;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Ledger;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.Amendment;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import dev.drover.model.Verdict;
import dev.drover.store.HubStore;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Writes status through the hub's API server. */
public final class HubStatusWriter implements StatusWriter {
    private final ApiServer server;
    private final HubStore hub;
    private final HubLedger ledger;

    public HubStatusWriter(ApiServer server, HubStore hub, HubLedger ledger) {
        this.server = server;
        this.hub = hub;
        this.ledger = ledger;
    }

    @Override
    public CompletableFuture<Result> write(StatusWrite write, Duration timeout) {
        HubObject object = write.object();
        Resource resource = hub.catalog().find(object.key().kind()).orElseThrow();
        String path = ApiPaths.object(resource, resource.preferredVersion(), object.key())
                + (resource.hasStatus() ? "/status" : "");
        Request request;
        if (write.isPartial()) {
            ObjectNode patch = Json.object().set("status", write.status().tree());
            patch.putObject("metadata").put("uid", object.uid());
            request = Request.mergePatch(path, patch);
        } else {
            ArrayNode patch = onVersionOf(object);
            patch.addObject()
                    .put("op", "add")
                    .put("path", "/status")
                    .set("value", write.status().tree());
            if (write.status().isEmpty()) { // A schema may require fields of a status, but hardly the status itself.
                patch.addObject().put("op", "remove").put("path", "/status");
            }
            request = Request.jsonPatch(path, patch);
        }
        return server.send(request.forMetadata().within(timeout)).thenApply(reply -> read(reply, object.key()));
    }

    @Override
    public CompletableFuture<Result> amend(Amendment.Write write, Duration timeout) {
        if (write instanceof Amendment.Status status) {
            return write(new StatusWrite(status.object(), status.status(), false), timeout);
        }
        ObjectKey key = write.key();
        Resource resource = hub.catalog().find(key.kind()).orElse(null);
        if (resource == null) {
            return CompletableFuture.completedFuture(new Result(Verdict.FAILED, "it does not serve " + key.kind()));
        }
        return server.send(request(write, resource).within(timeout)).thenApply(reply -> read(reply, key));
    }

    private static Request request(Amendment.Write write, Resource resource) {
        String version = resource.preferredVersion();
        String path = ApiPaths.object(resource, version, write.key());
        if (write instanceof Amendment.Delete delete) {
            return Request.delete(path, delete.object().uid(), delete.object().resourceVersion());
        }
        if (write instanceof Amendment.Patch patch) {
            // A merge patch would lose the nulls in a value.
            ArrayNode operations = onVersionOf(patch.object());
            patch.parts().tree().forEachEntry((pointer, value) -> {
                ObjectNode operation = operations.addObject().put("path", pointer);
                operation.put("op", value.isNull() ? "remove" : "add").set("value", value);
            });
            return Request.jsonPatch(path, operations).forMetadata();
        }
        return Request.create(
                        ApiPaths.collection(resource, version, write.key().namespace()),
                        ((Amendment.Create) write).object().tree())
                .forMetadata();
    }

    /** The start of a JSON patch that conflicts with any other version of the object. */
    private static ArrayNode onVersionOf(HubObject object) {
        ArrayNode patch = Json.array();
        patch.addObject()
                .put("op", "replace")
                .put("path", "/metadata/resourceVersion")
                .put("value", object.resourceVersion());
        return patch;
    }

    private static Result read(Reply reply, ObjectKey key) {
        if (reply.isOk()) {
            return new Result(Verdict.WRITTEN, reply.resourceVersion());
        }
        if (reply.isConflict() || reply.isAbsent(key)) {
            return new Result(Verdict.STALE, reply.message());
        }
        return new Result(
                reply.code() == 400 || reply.code() == 422 ? Verdict.INVALID : Verdict.FAILED, reply.message());
    }

    @Override
    public CompletableFuture<Result> announce(Document event, Duration timeout) {
        ObjectNode body = event.tree();
        String events = ApiPaths.collection("v1", "events", ObjectKey.of(body).namespace());
        return server.send(Request.create(events, body).within(timeout)).thenApply(reply -> {
            if (reply.isOk() || reply.isConflict()) {
                return new Result(Verdict.WRITTEN, "");
            }
            return new Result(reply.isOutage() ? Verdict.FAILED : Verdict.INVALID, reply.message());
        });
    }

    @Override
    public boolean isNoted(Kind kind) {
        return ledger.current().kinds().containsKey(kind);
    }

    @Override
    public CompletableFuture<Void> note(Kind kind) {
        Ledger.Entry entry =
                new Ledger.Entry(hub.catalog().find(kind).orElseThrow().preferredVersion(), hub.isCustom(kind));
        return ledger.update(stored -> new HubLedger.Change(stored.with("", Map.of(kind, entry)), () -> {}));
    }
}
