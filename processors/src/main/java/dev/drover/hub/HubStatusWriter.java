package dev.drover.hub;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Ledger;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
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
            ArrayNode patch = Json.array();
            patch.addObject()
                    .put("op", "replace")
                    .put("path", "/metadata/resourceVersion")
                    .put("value", object.resourceVersion());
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
