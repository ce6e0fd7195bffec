package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.benchmark.workload.JsonBytes;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Answers the requests to one simulated edge. */
public final class SimulatedApi {
    public static final String JSON = "application/json";
    public static final String APPLY = "application/apply-patch+yaml";
    private static final String MERGE = "application/merge-patch+json";

    private final Vertx vertx;
    private final SimulatedNetwork network;
    private final RequestCounters counters;
    private final String authorization;
    private final EdgeStorage storage = new EdgeStorage();
    private final WriteHandler writer;

    SimulatedApi(Vertx vertx, SimulatedNetwork network, RequestCounters counters, String token) {
        this.vertx = vertx;
        this.network = network;
        this.counters = counters;
        this.authorization = "Bearer " + token;
        this.writer = new WriteHandler(storage, new SimulatedDeploymentController(vertx, storage));
        for (String name : List.of("default", "kube-node-lease", "kube-public", "kube-system")) {
            writer.create(RequestPath.ofNamespace(""), "kube-apiserver", BenchWorkload.namespace(name));
        }
    }

    EdgeStorage storage() {
        return storage;
    }

    static boolean wantsMetadata(HttpServerRequest request) {
        return String.valueOf(request.getHeader("Accept")).contains("as=" + StoredObject.PARTIAL);
    }

    void handle(HttpServerRequest request) {
        (request.method().equals(HttpMethod.GET) ? counters.reads() : counters.writes()).increment();
        request.body().onSuccess(body -> network.pass(() -> respond(request, body)));
    }

    private void respond(HttpServerRequest request, Buffer body) {
        try {
            if (!authorization.equals(request.getHeader("Authorization"))) {
                throw new StatusException(401, "Unauthorized", "Unauthorized");
            }
            if (request.method().equals(HttpMethod.GET)) {
                read(request);
            } else {
                write(request, body.length() == 0 ? JsonBytes.object() : JsonBytes.parse(body.getBytes()));
            }
        } catch (StatusException refusal) {
            reply(request, refusal.code(), refusal.body());
        } catch (UncheckedIOException | IllegalArgumentException unreadable) {
            reply(request, 400, new StatusException(400, "BadRequest", unreadable.toString()).body());
        }
    }

    private void read(HttpServerRequest request) {
        Optional<byte[]> page = DiscoveryResponses.page(request.path());
        if (page.isPresent()) {
            reply(request, 200, Buffer.buffer(page.get()));
            return;
        }
        RequestPath address = RequestPath.parse(request.path());
        if (!address.name().isEmpty()) {
            reply(request, 200, storage.require(address).json(wantsMetadata(request)));
        } else if (Set.of("true", "1").contains(request.getParam("watch", ""))) {
            new WatchStream(vertx, storage, network, counters.watches(), request, address).start();
        } else {
            reply(request, 200, list(request, address));
        }
    }

    /** Later pages show later changes under the first page's version. A watch from there repeats them. */
    private Buffer list(HttpServerRequest request, RequestPath collection) {
        String token = request.getParam("continue", "");
        String[] from = (token.isEmpty() ? storage.version() + ":" : token).split(":", 2);
        long limit = Long.parseLong(request.getParam("limit", "0"));
        List<StoredObject> matches = storage.store(collection.type()).after(from[from.length - 1]).stream()
                .filter(ListSelectors.of(collection, request.params()))
                .toList();
        List<StoredObject> items = limit > 0 && limit < matches.size() ? matches.subList(0, (int) limit) : matches;
        ObjectNode metadata = JsonBytes.object().put("resourceVersion", from[0]);
        if (items.size() < matches.size()) {
            metadata.put(
                    "continue",
                    from[0] + ":" + items.get(items.size() - 1).address().key());
        }
        if (SimulatedTable.isWanted(String.valueOf(request.getHeader("Accept")))) {
            return Buffer.buffer(SimulatedTable.of(
                    metadata, items.stream().map(item -> item.address().name()).toList()));
        }
        boolean isPartial = wantsMetadata(request);
        Buffer out = Buffer.buffer(
                        256 + items.stream().mapToInt(StoredObject::size).sum())
                .appendString(StoredObject.opening(collection.type(), isPartial, "List"))
                .appendBytes(JsonBytes.bytes(metadata))
                .appendString(",\"items\":[");
        for (int index = 0; index < items.size(); index++) {
            items.get(index).appendTo(out.appendString(index == 0 ? "" : ","), isPartial);
        }
        return out.appendString("]}");
    }

    private void write(HttpServerRequest request, ObjectNode body) {
        RequestPath address = RequestPath.parse(request.path());
        String manager = request.getParam("fieldManager", "unknown");
        String method = request.method().name();
        String verb = method.equals("PATCH") ? String.valueOf(request.getHeader("Content-Type")) : method;
        if (request.getParam("dryRun") != null) {
            throw new StatusException(400, "BadRequest", "the simulator has no dry run");
        }
        boolean isNew = verb.equals("POST") || storage.find(address) == null;
        StoredObject object =
                switch (verb) {
                    case APPLY -> writer.apply(address, manager, body);
                    case MERGE -> writer.mergePatch(address, manager, body);
                    case "POST" -> writer.create(address, manager, body);
                    case "PUT" -> writer.update(address, manager, body);
                    case "DELETE" -> writer.delete(address, body.path("preconditions"));
                    default ->
                        throw new StatusException(415, "UnsupportedMediaType", "the simulator does not take " + verb);
                };
        reply(request, isNew ? 201 : 200, object.json(wantsMetadata(request)));
    }

    private static void reply(HttpServerRequest request, int code, Buffer body) {
        if (!request.response().closed()) {
            request.response()
                    .setStatusCode(code)
                    .putHeader("Content-Type", JSON)
                    .end(body);
        }
    }
}
