package dev.drover.routes.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.fields.JsonPatches;
import dev.drover.kube.config.EdgeKubeconfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Kubernetes API server in memory, on loopback, for the routes that hold connections. It has discovery, lists,
 * watches and writes with preconditions. It has no schemas and no controllers, and an apply replaces the whole object
 * but for its status. Tests name an object by its id, as in {@code ConfigMap/shop/settings}.
 */
public final class MemoryApiServer implements AutoCloseable {
    /** The group, then {@code namespaces/NAME/} if any, then the plural, and the object's name if any. */
    private static final Pattern PATH =
            Pattern.compile("/(?:api|apis/([^/]+))/[^/]+/(?:namespaces/([^/]+)/)?([^/]+)(?:/([^/]+))?(?:/status)?");

    private record Served(Kind kind, String version, String plural, boolean isNamespaced) {}

    private record Event(String type, ObjectNode object) {}

    private record Watch(Predicate<ObjectNode> filter, HttpServerResponse stream) {}

    private record Refusal(Predicate<String> requests, int code) {}

    /** Each request so far, as in {@code WATCH /api/v1/configmaps} or {@code POST /api/v1/namespaces}. */
    public final List<String> requests = new CopyOnWriteArrayList<>();

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final List<Served> served = new ArrayList<>();
    private final Map<ObjectKey, ObjectNode> objects = new TreeMap<>();
    /** The event at index n has the resource version n + 1. */
    private final List<Event> history = new ArrayList<>();

    private final List<Watch> watches = new ArrayList<>();
    private final int port;
    private Refusal refusal = new Refusal(request -> false, 0);

    /** Starts a server that has a few built-in kinds, and a kube-system Namespace with a UID of its own. */
    public MemoryApiServer() {
        serve("Namespace", "v1", "namespaces", false);
        serve("ConfigMap", "v1", "configmaps", true);
        serve("Secret", "v1", "secrets", true);
        serve("Event", "v1", "events", true);
        serve("Job.batch", "v1", "jobs", true);
        serve("CustomResourceDefinition.apiextensions.k8s.io", "v1", "customresourcedefinitions", false);
        put("Namespace//kube-system", "{}");
        port = vertx.createHttpServer()
                .requestHandler(request -> request.body().onSuccess(body -> handle(request, body.toString())))
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    /** Adds a kind, given as {@code Name.group}, to discovery. */
    public synchronized void serve(String kind, String version, String plural, boolean isNamespaced) {
        served.add(new Served(Kind.parse(kind), version, plural, isNamespaced));
    }

    public String kubeconfig() {
        return """
                {apiVersion: v1, kind: Config, current-context: c,
                 contexts: [{name: c, context: {cluster: c, user: c}}],
                 clusters: [{name: c, cluster: {server: 'http://127.0.0.1:%d'}}], users: [{name: c, user: {}}]}
                """.formatted(port);
    }

    public KubeClient connect(KubeClientFactory clients) {
        return clients.connect(EdgeKubeconfig.parse(kubeconfig().getBytes(StandardCharsets.UTF_8), Map.of()));
    }

    /** Creates or replaces an object, given its id and the YAML of its other fields. */
    public synchronized void put(String id, String fields) {
        store(MemoryHub.key(id), MemoryHub.yaml(fields));
    }

    /** A missing node if there is no such object. */
    public synchronized JsonNode get(String id) {
        ObjectNode object = objects.get(MemoryHub.key(id));
        return object == null ? MissingNode.getInstance() : object.deepCopy();
    }

    public synchronized void delete(String id) {
        publish("DELETED", objects.remove(MemoryHub.key(id)).deepCopy());
    }

    public synchronized int openWatches() {
        return watches.size();
    }

    /** From now on, answers with an error each request whose line in {@link #requests} passes the test. */
    public synchronized void refuse(Predicate<String> requests, int code) {
        refusal = new Refusal(requests, code);
    }

    /** Answers every new request with 503. Open watches stay open and silent, as those of a frozen server do. */
    public void goDown() {
        refuse(request -> true, 503);
    }

    public void recover() {
        refuse(request -> false, 0);
    }

    private synchronized void handle(HttpServerRequest request, String body) {
        String path = request.path();
        String line =
                (request.params().contains("watch") ? "WATCH" : request.method().name()) + " " + path;
        requests.add(line);
        Matcher parts = PATH.matcher(path);
        Served resource = parts.matches() ? find(parts.group(1), parts.group(3)) : null;
        if (refusal.requests().test(line)) {
            answer(request, refusal.code(), Json.object().put("message", "refused by the test"));
        } else if (path.equals("/version") || path.equals("/readyz")) {
            answer(request, 200, Json.object().put("gitVersion", "v1.33.0"));
        } else if (path.equals("/api") || path.equals("/apis")) {
            answer(request, 200, discovery(path.equals("/api")));
        } else if (resource == null) {
            answer(request, 404, Json.object());
        } else {
            String namespace = Objects.requireNonNullElse(parts.group(2), "");
            if (parts.group(4) == null && line.matches("(GET|WATCH) .*")) {
                listOrWatch(request, filter(request, resource.kind(), namespace));
            } else {
                JsonNode sent = Json.tryParse(body);
                String name = Objects.requireNonNullElse(
                        parts.group(4), sent.at("/metadata/name").asText());
                handleObject(request, resource, new ObjectKey(resource.kind(), namespace, name), sent);
            }
        }
    }

    private Served find(String group, String plural) {
        return served.stream()
                .filter(each -> each.kind().group().equals(group == null ? "" : group)
                        && each.plural().equals(plural))
                .findFirst()
                .orElse(null);
    }

    private ObjectNode discovery(boolean isCore) {
        ObjectNode list = Json.object().put("kind", "APIGroupDiscoveryList");
        served.stream()
                .filter(each -> each.kind().group().isEmpty() == isCore)
                .forEach(each -> list.withArrayProperty("items").add(MemoryHub.yaml("""
                        metadata: {name: '%s'}
                        versions:
                        - version: %s
                          resources:
                          - {resource: %s, responseKind: {kind: %s}, scope: %s, subresources: [{subresource: status}],
                             verbs: [create, delete, get, list, patch, update, watch]}
                        """.formatted(
                                each.kind().group(),
                                each.version(),
                                each.plural(),
                                each.kind().name(),
                                each.isNamespaced() ? "Namespaced" : "Cluster"))));
        return list;
    }

    /** Knows label selectors of the forms {@code a} and {@code a=b}, and the field selector for a name. */
    private static Predicate<ObjectNode> filter(HttpServerRequest request, Kind kind, String namespace) {
        String name = request.getParam("fieldSelector", "").replaceAll("metadata.name=|,?type!=.*", "");
        String[] label = request.getParam("labelSelector", "").split("=", 2);
        return object -> {
            ObjectKey key = ObjectKey.of(object);
            JsonNode value = object.at("/metadata/labels").path(label[0]);
            return key.is(kind)
                    && (namespace.isEmpty() || key.namespace().equals(namespace))
                    && (name.isEmpty() || key.name().equals(name))
                    && (label[0].isEmpty()
                            || (label.length == 1
                                    ? value.isTextual()
                                    : value.asText().equals(label[1])));
        };
    }

    private void listOrWatch(HttpServerRequest request, Predicate<ObjectNode> filter) {
        if (!request.params().contains("watch")) {
            ObjectNode list = Json.object();
            list.putObject("metadata").put("resourceVersion", String.valueOf(history.size()));
            objects.values().stream().filter(filter).forEach(list.putArray("items")::add);
            answer(request, 200, list);
            return;
        }
        Watch watch = new Watch(filter, request.response().setChunked(true));
        watch.stream().putHeader("content-type", "application/json").write("");
        history.stream()
                .skip(Long.parseLong(request.getParam("resourceVersion", "0")))
                .forEach(event -> send(watch, event));
        watches.add(watch);
        watch.stream().closeHandler(closed -> end(watch));
        vertx.setTimer(1000 * Long.parseLong(request.getParam("timeoutSeconds", "600")), timer -> end(watch));
    }

    private synchronized void end(Watch watch) {
        if (watches.remove(watch) && !watch.stream().closed()) {
            watch.stream().end();
        }
    }

    private void handleObject(HttpServerRequest request, Served resource, ObjectKey key, JsonNode sent) {
        String method = request.method().name();
        boolean isApply = String.valueOf(request.getHeader("content-type")).contains("apply-patch");
        ObjectNode old = objects.get(key);
        if (old == null && !method.equals("POST") && !isApply) {
            answer(request, 404, notFound(resource.plural(), key.name()));
        } else if (method.equals("GET")) {
            answer(request, 200, old);
        } else if (old == null && key.isNamespaced() && !objects.containsKey(ObjectKey.ofNamespace(key.namespace()))) {
            answer(request, 404, notFound("namespaces", key.namespace()));
        } else {
            boolean isPatch = method.equals("PATCH") && !isApply;
            ObjectNode next = isPatch ? old.deepCopy() : Json.object();
            if (sent.isArray()) {
                JsonPatches.apply(next, sent);
            } else {
                merge(next, sent);
            }
            JsonNode expected = next.path(method.equals("DELETE") ? "preconditions" : "metadata");
            if (old != null && (method.equals("POST") || !meets(old, expected))) {
                answer(request, 409, Json.object().put("message", "the object has been modified"));
            } else if (method.equals("DELETE")) {
                delete(key.id());
                answer(request, 200, old);
            } else if (request.params().contains("dryRun")) {
                answer(request, 200, next);
            } else {
                answer(request, 200, store(key, isApply ? applied(next, old) : next));
            }
        }
    }

    private static boolean meets(JsonNode object, JsonNode preconditions) {
        return Stream.of("uid", "resourceVersion")
                .filter(preconditions::has)
                .allMatch(field ->
                        preconditions.get(field).equals(object.path("metadata").get(field)));
    }

    private static ObjectNode notFound(String plural, String name) {
        ObjectNode status = Json.object().put("kind", "Status").put("code", 404);
        status.putObject("details").put("kind", plural).put("name", name);
        return status;
    }

    /** A JSON merge patch. */
    private static void merge(ObjectNode target, JsonNode patch) {
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                target.remove(name);
            } else if (value.isObject()) {
                merge(target.withObjectProperty(name), value);
            } else {
                target.set(name, value);
            }
        });
    }

    private static ObjectNode applied(ObjectNode body, ObjectNode old) {
        Json.remove(body, "/metadata", "uid", "resourceVersion");
        ObjectNode entry =
                MemoryHub.yaml("{manager: drover, operation: Apply}").set("fieldsV1", MemoryEdges.fieldsOf(body));
        body.withObjectProperty("metadata").putArray("managedFields").add(entry);
        return old != null && old.has("status") && !body.has("status") ? body.set("status", old.get("status")) : body;
    }

    private ObjectNode store(ObjectKey key, ObjectNode object) {
        JsonNode old = get(key.id());
        Served resource =
                served.stream().filter(each -> key.is(each.kind())).findFirst().orElseThrow();
        object.put("apiVersion", key.kind().apiVersion(resource.version()))
                .put("kind", key.kind().name());
        long generation = old.at("/metadata/generation").asLong();
        ObjectNode metadata = object.withObjectProperty("metadata")
                .put("name", key.name())
                .put("uid", old.at("/metadata/uid").asText(UUID.randomUUID().toString()))
                .put("generation", old.path("spec").equals(object.path("spec")) ? generation : generation + 1);
        if (key.isNamespaced()) {
            metadata.put("namespace", key.namespace());
        }
        objects.put(key, object);
        publish(old.isMissingNode() ? "ADDED" : "MODIFIED", object);
        return object;
    }

    private void publish(String type, ObjectNode object) {
        object.withObjectProperty("metadata").put("resourceVersion", String.valueOf(history.size() + 1));
        Event event = new Event(type, object);
        history.add(event);
        watches.forEach(watch -> send(watch, event));
    }

    /** Goes through the event loop, which keeps in order the events from a test's thread and those from requests. */
    private void send(Watch watch, Event event) {
        if (watch.filter().test(event.object())) {
            String line = Json.write(Json.object().put("type", event.type()).set("object", event.object())) + "\n";
            vertx.runOnContext(now -> {
                if (!watch.stream().ended()) {
                    watch.stream().write(line);
                }
            });
        }
    }

    private static void answer(HttpServerRequest request, int code, JsonNode body) {
        request.response()
                .setStatusCode(code)
                .putHeader("content-type", "application/json")
                .end(Json.write(body));
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
