package dev.drover.kube.watch;

import static dev.drover.kube.ApiPaths.escape;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiResource;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.UnexpectedFailureLog;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.ListPageReader;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists one kind and then watches it, like client-go's reflector but with no store. It is used once: after a failure,
 * its owner starts another. Events arrive on an event loop; any thread may call {@link #isBroken} or close it.
 */
public final class ListWatch implements AutoCloseable {
    /** Receives one call at a time, and none after {@link #close}. It runs on an event loop, and must not block. */
    public interface Listener {
        /** An object was listed, added or modified. The listener may keep or change the object. */
        void onUpsert(ObjectKey key, ObjectNode object);

        void onDelete(ObjectKey key);

        /** The list is complete and the watch is open: exactly these objects exist. */
        void onSynced(Set<ObjectKey> keys);

        void onFailure(Throwable cause);
    }

    /** A label selector and a field selector, as a query has them. Either may be empty. */
    public record Selectors(String labels, String fields) {
        private static final Selectors NONE = new Selectors("", "");
    }

    private static final Logger LOG = LoggerFactory.getLogger(ListWatch.class);
    /** A stream that lasted this long is resumed where it ended. A shorter stream would only end again. */
    private static final Duration MIN_RESUMABLE_AGE = Duration.ofSeconds(1);
    /** How long the next stream may take to open before the watch counts as broken. */
    private static final Duration MAX_RESUME_TIME = Duration.ofSeconds(2);

    /** The timeout of a stall probe, whose response takes a second at best. */
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(8);

    /** Longer than the minute between a server's bookmarks, so that a sound watch of metadata is never probed. */
    private static final Duration METADATA_PROBE_INTERVAL = Duration.ofSeconds(150);

    /** The server no longer has the resourceVersion to resume from. That is no failure: the owner lists again. */
    private static final int EXPIRED = 410;

    private enum State {
        LISTING,
        WATCHING,
        RESUMING,
        CLOSED
    }

    private final ApiReader server;
    private final WatchStallDetector stallDetector;
    private final ApiResource resource;
    private final String version;
    private final String query;
    private final boolean isOfMetadata;
    private final Listener listener;

    @GuardedBy("this")
    private Set<ObjectKey> listed = new HashSet<>();

    @GuardedBy("this")
    private CompletableFuture<ApiResponse> current = new CompletableFuture<>();

    @GuardedBy("this")
    private State state = State.LISTING;

    @GuardedBy("this")
    private long stateSince;

    @GuardedBy("this")
    private String resourceVersion = "";

    private ListWatch(
            ApiReader server,
            ApiResource resource,
            String version,
            String namespace,
            Selectors selectors,
            boolean isOfMetadata,
            Listener listener) {
        String collection = ApiPaths.collection(resource, version, namespace);
        Duration probeInterval = isOfMetadata ? METADATA_PROBE_INTERVAL : WatchStallDetector.PROBE_INTERVAL;
        this.server = server;
        this.stallDetector =
                new WatchStallDetector(server.stallMonitor(), System::nanoTime, collection, probeInterval, this::probe);
        this.resource = resource;
        this.version = version;
        this.query = collection + "?" + ApiPaths.selectors(selectors.labels(), selectors.fields());
        this.isOfMetadata = isOfMetadata;
        this.listener = listener;
    }

    /** Starts to list and watch in all namespaces. The map holds at most one label to filter by. */
    public static ListWatch start(
            ApiReader server, ApiResource resource, String version, Map<String, String> labels, Listener listener) {
        String selector = labels.entrySet().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(joining(","));
        return new ListWatch(server, resource, version, "", new Selectors(selector, ""), false, listener).begin();
    }

    /** Starts to list and watch the preferred version in one namespace, or in all if the namespace is empty. */
    public static ListWatch inNamespace(ApiReader server, ApiResource resource, String namespace, Listener listener) {
        return new ListWatch(server, resource, resource.preferredVersion(), namespace, Selectors.NONE, false, listener)
                .begin();
    }

    /**
     * Like {@link #inNamespace}, but asks only for the metadata of the selected objects, and holds nothing for any of
     * them: {@link Listener#onSynced} gets no keys.
     */
    public static ListWatch ofMetadata(
            ApiReader server, ApiResource resource, String namespace, Selectors selectors, Listener listener) {
        return new ListWatch(server, resource, resource.preferredVersion(), namespace, selectors, true, listener)
                .begin();
    }

    private ListWatch begin() {
        server.stallMonitor().add(stallDetector);
        list("");
        return this;
    }

    /** Lists one page. With no resourceVersion, the server reads consistently. */
    private synchronized void list(String from) {
        ListPageReader page = new ListPageReader(this::upsert);
        ApiRequest request = ApiRequest.get(query + "limit=" + KubeClient.PAGE_SIZE + "&continue=" + escape(from));
        current = server.stream(isOfMetadata ? request.forMetadataOfItems() : request, page);
        whenEnded(request, response -> {
            if (!response.isOk()) {
                throw new RequestFailedException(response);
            }
            onPageEnd(page.metadata());
        });
    }

    private synchronized void onPageEnd(JsonNode metadata) {
        String next = metadata.path("continue").asText();
        if (state == State.LISTING && !next.isEmpty()) {
            list(next);
        } else if (state == State.LISTING) {
            resourceVersion = metadata.path("resourceVersion").asText();
            watch();
        }
    }

    /** The server ends the stream after five to ten minutes, so that a fleet's streams do not all end together. */
    @GuardedBy("this")
    private void watch() {
        int seconds = ThreadLocalRandom.current().nextInt(300, 600);
        String options = "watch=true&allowWatchBookmarks=true&resourceVersion=" + escape(resourceVersion);
        ApiRequest request = ApiRequest.get(query + options + "&timeoutSeconds=" + seconds);
        current = server.stream(
                isOfMetadata ? request.forMetadata() : request,
                new WatchEventReader(this::onStreamOpen, this::onEvent));
        whenEnded(request, this::onStreamEnd);
    }

    @GuardedBy("this")
    private void whenEnded(ApiRequest request, Consumer<ApiResponse> next) {
        current.thenAccept(next).exceptionally(failure -> {
            fail(UnexpectedFailureLog.report(failure, request));
            return null;
        });
    }

    private synchronized void onStreamOpen() {
        if (state == State.LISTING) {
            listener.onSynced(listed);
            listed = Set.of();
        }
        enter(State.WATCHING);
    }

    private synchronized void onStreamEnd(ApiResponse response) {
        if (state == State.WATCHING && hasLasted(MIN_RESUMABLE_AGE)) {
            enter(State.RESUMING);
            watch();
        } else if (state == State.LISTING || !(response.isOk() || response.isOutage() || response.code() == EXPIRED)) {
            fail(new RequestFailedException(response));
        } else {
            close();
        }
    }

    private synchronized void onEvent(JsonNode event) {
        if (state == State.CLOSED || !(event.path("object") instanceof ObjectNode object)) {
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
        resourceVersion = object.path("metadata").path("resourceVersion").asText();
        if (type.equals("DELETED")) {
            stallDetector.onEvent();
            ObjectKey key = keyOf(object);
            notifyListener(key, () -> listener.onDelete(key));
        } else if (!type.equals("BOOKMARK")) {
            upsert(object);
        }
    }

    private synchronized void upsert(ObjectNode object) {
        if (state == State.CLOSED) {
            return;
        }
        ObjectKey key = keyOf(object);
        stallDetector.onEvent();
        if (state == State.LISTING && !isOfMetadata) {
            listed.add(key);
        }
        notifyListener(key, () -> listener.onUpsert(key, KubeClient.withTypeMeta(object, resource, version)));
    }

    /** Fails the watch if the listener throws. Otherwise the change would be lost while the cache looked in sync. */
    private void notifyListener(ObjectKey key, Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            fail(UnexpectedFailureLog.report(e, "the watch of " + key + " at " + server.address()));
        }
    }

    private ObjectKey keyOf(ObjectNode object) {
        JsonNode metadata = object.path("metadata");
        String namespace = metadata.path("namespace").asText();
        return new ObjectKey(resource.kind(), namespace, metadata.path("name").asText());
    }

    /** The stall probe: a watch that the server ends after a second, so that it comes as one response. */
    private CompletableFuture<ApiResponse> probe(String from) {
        String path = query + "watch=true&timeoutSeconds=1&resourceVersion=" + escape(from);
        return server.send(ApiRequest.get(path).forMetadata().withTimeout(PROBE_TIMEOUT));
    }

    public String version() {
        return version;
    }

    /**
     * Whether the watch has failed, stalled or lost the server, and so may be missing changes. A broken watch stays
     * broken. The owner calls this every few seconds, and those calls drive the {@link WatchStallDetector}.
     */
    public synchronized boolean isBroken() {
        if (state == State.WATCHING && stallDetector.isStalled(resourceVersion)) {
            String message = "The watch of {} at {} has fallen behind, or cannot be checked; listing again";
            LOG.warn(message, resource.kind(), server.address());
            close();
        } else if (state == State.RESUMING && hasLasted(MAX_RESUME_TIME)) {
            close();
        }
        return state == State.CLOSED;
    }

    @GuardedBy("this")
    private boolean hasLasted(Duration span) {
        return System.nanoTime() - stateSince > span.toNanos();
    }

    @GuardedBy("this")
    private void enter(State next) {
        if (state != State.CLOSED) {
            state = next;
            stateSince = System.nanoTime();
        }
    }

    private synchronized void fail(Throwable cause) {
        if (state != State.CLOSED) {
            close();
            listener.onFailure(cause);
        }
    }

    @Override
    public synchronized void close() {
        if (state != State.CLOSED) {
            enter(State.CLOSED);
            server.stallMonitor().remove(stallDetector);
            current.complete(new ApiResponse(0, "the watch was ended"));
        }
    }
}
