package dev.drover.benchmark.simulator;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;

/** Serves one watch on a simulated edge, as a streamed response with one event on each line. */
final class WatchStream {
    private static final long BOOKMARK_MILLIS = 60_000;

    private final Vertx vertx;
    private final EdgeStorage storage;
    private final SimulatedNetwork network;
    private final LongAdder open;
    private final HttpServerRequest request;
    private final SimulatedResource type;
    private final Predicate<StoredObject> selection;
    private final boolean isPartial;
    private final List<Runnable> undo = new ArrayList<>();
    private boolean isOver;

    WatchStream(
            Vertx vertx,
            EdgeStorage storage,
            SimulatedNetwork network,
            LongAdder open,
            HttpServerRequest request,
            RequestPath collection) {
        this.vertx = vertx;
        this.storage = storage;
        this.network = network;
        this.open = open;
        this.request = request;
        this.type = collection.type();
        this.selection = ListSelectors.of(collection, request.params());
        this.isPartial = SimulatedApi.wantsMetadata(request);
    }

    void start() {
        if (!request.response().closed()) {
            HttpServerResponse response = request.response().closeHandler(closed -> stop());
            // The empty write sends the headers, which tell the client that the watch is established.
            response.setChunked(true)
                    .putHeader("Content-Type", SimulatedApi.JSON)
                    .write(Buffer.buffer());
            follow();
        }
    }

    private void follow() {
        open.increment();
        undo.add(open::decrement);
        try {
            catchUp();
        } catch (StatusException expired) {
            send(opening("ERROR", 256).appendBuffer(expired.body()));
            network.pass(this::end);
            return;
        }
        undo.add(storage.store(type).watch(this::changed));
        if (isSet("allowWatchBookmarks")) {
            cancelLater(vertx.setPeriodic(BOOKMARK_MILLIS, timer -> bookmark()));
        }
        long timeout = Long.parseLong(request.getParam("timeoutSeconds", "0"));
        if (timeout > 0) {
            cancelLater(vertx.setTimer(timeout * 1000, timer -> network.pass(this::end)));
        }
    }

    private void catchUp() {
        String from = request.getParam("resourceVersion", "");
        if (from.isEmpty() || from.equals("0")) {
            storage.store(type).after("").stream().filter(selection).forEach(object -> send("ADDED", object));
        } else {
            storage.store(type).since(Long.parseLong(from)).forEach(this::changed);
        }
    }

    private boolean isSet(String parameter) {
        return "true".equals(request.getParam(parameter));
    }

    private void cancelLater(long timer) {
        undo.add(() -> vertx.cancelTimer(timer));
    }

    /** An object that enters or leaves the selection is added or deleted, as far as this watch can tell. */
    private void changed(ResourceStore.Change change) {
        boolean was = change.before() != null && selection.test(change.before());
        if (!change.isDeletion() && selection.test(change.after())) {
            send(was ? "MODIFIED" : "ADDED", change.after());
        } else if (was) {
            send("DELETED", change.after());
        }
    }

    private void bookmark() {
        send(opening("BOOKMARK", 256)
                .appendString(StoredObject.opening(type, isPartial, ""))
                .appendString("{\"resourceVersion\":\"" + storage.version() + "\"}}"));
    }

    private void send(String eventType, StoredObject object) {
        send(object.appendTo(opening(eventType, object.size()), isPartial));
    }

    private static Buffer opening(String eventType, int size) {
        return Buffer.buffer(size).appendString("{\"type\":\"" + eventType + "\",\"object\":");
    }

    private void send(Buffer event) {
        event.appendString("}\n");
        network.pass(() -> {
            if (!isOver) {
                request.response().write(event);
            }
        });
    }

    private void end() {
        if (isOver) {
            return;
        }
        stop();
        request.response().end();
    }

    private void stop() {
        isOver = true;
        undo.forEach(Runnable::run);
        undo.clear();
    }
}
