package dev.drover.kube.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiResource;
import dev.drover.core.ObjectKey;
import dev.drover.kube.UnexpectedFailureLog;
import dev.drover.kube.http.ApiPaths;
import dev.drover.kube.http.ApiRequest;
import dev.drover.kube.http.ApiResponse;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.ListPageReader;
import dev.drover.kube.http.RequestFailedException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists one kind and then follows it, keeping no object. It is used once: after a failure its owner starts another. */
public final class ListWatch implements AutoCloseable {
    /** Called one call at a time, and never after {@link #close}. It runs on an event loop, and must not block. */
    public interface Listener {
        /** The listener may keep or change the object. */
        void saw(ObjectKey key, ObjectNode object);

        void gone(ObjectKey key);

        /** The listing is complete, and changes are being followed: exactly these objects exist. */
        void listed(Set<ObjectKey> keys);

        void failed(Throwable cause);
    }

    private static final Logger LOG = LoggerFactory.getLogger(ListWatch.class);
    /** A stream that lasted this long is taken up again where it ended. One that did not would end again. */
    private static final Duration SOUND = Duration.ofSeconds(1);
    /** So long may it take to open the next stream before changes count as going unseen. */
    private static final Duration GAP = Duration.ofSeconds(2);

    /** How long the server has to answer an audit, of which the answer itself takes a second. */
    private static final Duration AUDIT_TIMEOUT = Duration.ofSeconds(8);

    /** The server no longer has the version to go on from. That is no failure: the owner lists again. */
    private static final int EXPIRED = 410;

    private enum State {
        LISTING,
        FOLLOWING,
        RESUMING,
        OVER
    }

    private final KubeClient server;
    private final WatchStallDetector stallDetector;
    private final ApiResource resource;
    private final String version;
    private final String query;
    private final Listener listener;

    @GuardedBy("this")
    private Set<ObjectKey> listed = new HashSet<>();

    @GuardedBy("this")
    private CompletableFuture<ApiResponse> current = new CompletableFuture<>();

    @GuardedBy("this")
    private State state = State.LISTING;

    @GuardedBy("this")
    private long since;

    @GuardedBy("this")
    private String reached = "";

    private ListWatch(
            KubeClient server,
            ApiResource resource,
            String version,
            String namespace,
            Map<String, String> labels,
            Listener listener) {
        String collection = ApiPaths.collection(resource, version, namespace);
        this.server = server;
        this.stallDetector =
                new WatchStallDetector(server.stallMonitor(), System::nanoTime, collection, this::eventsSince);
        this.resource = resource;
        this.version = version;
        this.query = labels.entrySet().stream()
                .map(label -> "labelSelector=" + ApiPaths.escape(label.getKey() + "=" + label.getValue()) + "&")
                .collect(Collectors.joining("", collection + "?", ""));
        this.listener = listener;
    }

    /** There is at most one label to filter by. */
    public static ListWatch start(
            KubeClient server, ApiResource resource, String version, Map<String, String> labels, Listener listener) {
        return new ListWatch(server, resource, version, "", labels, listener).begin();
    }

    public static ListWatch inNamespace(KubeClient server, ApiResource resource, String namespace, Listener listener) {
        return new ListWatch(server, resource, resource.preferredVersion(), namespace, Map.of(), listener).begin();
    }

    private ListWatch begin() {
        server.stallMonitor().add(stallDetector);
        list("");
        return this;
    }

    /** With no resource version, the server reads consistently. */
    private synchronized void list(String from) {
        ListPageReader page = new ListPageReader(this::saw);
        ApiRequest request = ApiRequest.get(query + "limit=" + KubeClient.PAGE + "&continue=" + ApiPaths.escape(from));
        current = server.stream(request, page);
        whenEnded(request, response -> {
            if (!response.isOk()) {
                throw new RequestFailedException(response);
            }
            turn(page.metadata());
        });
    }

    private synchronized void turn(JsonNode metadata) {
        String next = metadata.path("continue").asText();
        if (state == State.LISTING && !next.isEmpty()) {
            list(next);
        } else if (state == State.LISTING) {
            reached = metadata.path("resourceVersion").asText();
            follow();
        }
    }

    /** The server ends the stream after five to ten minutes, so that a fleet's streams do not all end together. */
    @GuardedBy("this")
    private void follow() {
        ApiRequest request = ApiRequest.get(query + "watch=true&allowWatchBookmarks=true&resourceVersion="
                + ApiPaths.escape(reached) + "&timeoutSeconds="
                + ThreadLocalRandom.current().nextInt(300, 600));
        current = server.stream(request, new WatchEventReader(this::opened, this::hear));
        whenEnded(request, this::ended);
    }

    @GuardedBy("this")
    private void whenEnded(ApiRequest request, Consumer<ApiResponse> next) {
        current.thenAccept(next).exceptionally(failure -> {
            fail(UnexpectedFailureLog.report(failure, request));
            return null;
        });
    }

    private synchronized void opened() {
        if (state == State.LISTING) {
            listener.listed(listed);
            listed = Set.of();
        }
        enter(State.FOLLOWING);
    }

    private synchronized void ended(ApiResponse response) {
        if (state == State.FOLLOWING && hasLasted(SOUND)) {
            enter(State.RESUMING);
            follow();
        } else if (state == State.LISTING || !(response.isOk() || response.isOutage() || response.code() == EXPIRED)) {
            fail(new RequestFailedException(response));
        } else {
            close();
        }
    }

    private synchronized void hear(JsonNode event) {
        if (state == State.OVER || !(event.path("object") instanceof ObjectNode object)) {
            return;
        }
        String type = event.path("type").asText();
        if (type.equals("ERROR")) {
            int code = object.path("code").asInt();
            if (code != EXPIRED) {
                fail(new RequestFailedException(
                        ApiResponse.of(code, object.path("message").asText("the watch broke off"))));
            }
            close();
            return;
        }
        reached = object.path("metadata").path("resourceVersion").asText();
        if (type.equals("DELETED")) {
            stallDetector.moved();
            ObjectKey key = keyOf(object);
            tell(key, () -> listener.gone(key));
        } else if (!type.equals("BOOKMARK")) {
            saw(object);
        }
    }

    private synchronized void saw(ObjectNode object) {
        if (state == State.OVER) {
            return;
        }
        ObjectKey key = keyOf(object);
        stallDetector.moved();
        if (state == State.LISTING) {
            listed.add(key);
        }
        tell(key, () -> listener.saw(key, KubeClient.typed(object, resource, version)));
    }

    /** To go on after the listener has thrown would leave that change out, and the watch would pass for complete. */
    private void tell(ObjectKey key, Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            fail(UnexpectedFailureLog.report(e, "the watch of " + key + " at " + server.address()));
        }
    }

    private ObjectKey keyOf(ObjectNode object) {
        JsonNode metadata = object.path("metadata");
        return new ObjectKey(
                resource.kind(),
                metadata.path("namespace").asText(),
                metadata.path("name").asText());
    }

    /** A watch that the server ends after a second, so that it comes as one answer. */
    private CompletableFuture<ApiResponse> eventsSince(String from) {
        return server.send(
                ApiRequest.get(query + "watch=true&timeoutSeconds=1&resourceVersion=" + ApiPaths.escape(from))
                        .forMetadata()
                        .within(AUDIT_TIMEOUT));
    }

    public String version() {
        return version;
    }

    /**
     * Whether it has failed, stalled, or lost the server since its listing. Changes may then be going unseen, and it
     * stays so. Its owner asks every few seconds, and that is what keeps the {@link WatchStallDetector} going.
     */
    public synchronized boolean isBroken() {
        if (state == State.FOLLOWING && stallDetector.isStalled(reached)) {
            LOG.warn(
                    "The watch of {} at {} has fallen behind, or cannot be checked; listing again",
                    resource.kind(),
                    server.address());
            close();
        } else if (state == State.RESUMING && hasLasted(GAP)) {
            close();
        }
        return state == State.OVER;
    }

    @GuardedBy("this")
    private boolean hasLasted(Duration span) {
        return System.nanoTime() - since > span.toNanos();
    }

    @GuardedBy("this")
    private void enter(State next) {
        if (state != State.OVER) {
            state = next;
            since = System.nanoTime();
        }
    }

    private synchronized void fail(Throwable cause) {
        if (state != State.OVER) {
            close();
            listener.failed(cause);
        }
    }

    @Override
    public synchronized void close() {
        if (state != State.OVER) {
            enter(State.OVER);
            server.stallMonitor().remove(stallDetector);
            current.complete(new ApiResponse(0, "the watch was ended"));
        }
    }
}
