package dev.drover.ledger;

import static dev.drover.core.ProblemReason.FORBIDDEN;
import static dev.drover.core.ProblemReason.HELD;
import static dev.drover.kube.ApiPaths.escape;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The content of a ConfigMap in which Drover records, before it acts, what it must find again after a restart.
 *
 * @param resourceVersion empty if the ConfigMap has not been written yet
 * @param edgeCluster the EdgeCluster that serves the edge; empty in the hub's own ledger
 * @param values the ConfigMap's other keys. A key with an empty value is removed by the next write
 */
public record Ledger(
        String name, String resourceVersion, String edgeCluster, Map<Kind, Entry> kinds, Map<String, String> values) {
    private static final String FORMAT = "1";
    public static final String CONFIG_MAPS = ApiPaths.collection("v1", "configmaps", Ownership.SYSTEM_NAMESPACE);

    /** The API version in which a kind's copies are sent, and whether a CRD defines the kind on the hub. */
    public record Entry(String version, boolean isCustom) {}

    public Ledger {
        kinds = Map.copyOf(kinds);
        values = Map.copyOf(values);
    }

    public static Ledger blank(String name) {
        return new Ledger(name, "", "", Map.of(), Map.of());
    }

    public static CompletableFuture<Ledger> read(KubeClient server, String name, Duration timeout) {
        return server.get(path(name), timeout)
                .thenApply(response -> response.ifFound().map(Ledger::of).orElseGet(() -> blank(name)));
    }

    static Ledger of(JsonNode configMap) {
        String name = configMap.at("/metadata/name").asText();
        JsonNode data = configMap.path("data");
        if (!data.path("format").asText().equals(FORMAT)) {
            throw new DroverException(
                    describe(name) + " is in a format that this version does not know; upgrade Drover");
        }
        Map<Kind, Entry> kinds = new HashMap<>();
        parse(name, "kinds", data.path("kinds").asText()).forEachEntry((kind, entry) -> {
            String version = entry.path("version").asText();
            kinds.put(Kind.parse(kind), new Entry(version, entry.path("custom").asBoolean()));
        });
        Map<String, String> values = new HashMap<>(Json.stringMap(data));
        values.keySet().removeAll(Set.of("format", "kinds", "edgeCluster"));
        String resourceVersion = configMap.at("/metadata/resourceVersion").asText();
        return new Ledger(name, resourceVersion, data.path("edgeCluster").asText(), kinds, values);
    }

    private static String describe(String name) {
        return "the ledger " + Ownership.SYSTEM_NAMESPACE + "/" + name;
    }

    private static JsonNode parse(String name, String key, String text) {
        try {
            return Json.parse(text);
        } catch (DroverException e) {
            throw new DroverException(describe(name) + " is damaged: its key '" + key + "' is not JSON; correct it", e);
        }
    }

    /** The problem of a copy that must wait until its edge's ledger can be written. */
    public static Problem writeProblem(Throwable failure) {
        return new Problem(
                ClientExceptions.isForbidden(failure) ? FORBIDDEN : HELD,
                "the edge's ledger cannot be written: " + ClientExceptions.describe(failure));
    }

    public boolean exists() {
        return !resourceVersion.isEmpty();
    }

    /** The value of a key, or the empty string. */
    public String value(String key) {
        return values.getOrDefault(key, "");
    }

    /** The parsed value of a key, or a missing node. */
    public JsonNode jsonValue(String key) {
        return parse(name, key, value(key));
    }

    public Ledger withValue(String key, String value) {
        Map<String, String> all = new HashMap<>(values);
        all.put(key, value);
        return value.equals(value(key)) ? this : new Ledger(name, resourceVersion, edgeCluster, kinds, all);
    }

    public Ledger withValue(String key, JsonNode value) {
        return withValue(key, value.isEmpty() ? "" : Json.write(value));
    }

    /** Names the serving EdgeCluster and adds kinds. No kind is ever removed. */
    public Ledger withKinds(String servedBy, Map<Kind, Entry> more) {
        Map<Kind, Entry> all = new HashMap<>(kinds);
        all.putAll(more);
        return new Ledger(name, resourceVersion, servedBy, all, values);
    }

    /** Fails if the ledger has changed since it was read. */
    public CompletableFuture<Ledger> write(KubeClient server) {
        ObjectNode configMap = toConfigMap();
        if (exists()) {
            return server.send(ApiRequest.mergePatch(path(name), configMap))
                    .thenApply(response -> of(response.orThrow()));
        }
        ApiRequest create = ApiRequest.create(CONFIG_MAPS, configMap);
        return server.send(create)
                .thenCompose(response -> retryWithSystemNamespace(server, create, response))
                .thenApply(response -> of(response.orThrow()));
    }

    /** If a create in Drover's namespace was answered with 404, creates that namespace and repeats the request. */
    public static CompletableFuture<ApiResponse> retryWithSystemNamespace(
            KubeClient server, ApiRequest create, ApiResponse response) {
        if (!response.isNotFound()) {
            return completedFuture(response);
        }
        ObjectNode namespace = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        namespace.putObject("metadata").put("name", Ownership.SYSTEM_NAMESPACE);
        return server.send(ApiRequest.create(ApiPaths.collection("v1", "namespaces", ""), namespace))
                .thenCompose(made -> made.isOk() || made.isConflict() ? server.send(create) : completedFuture(made));
    }

    /** Fails if the ledger has changed since it was read. */
    public CompletableFuture<Ledger> delete(KubeClient server) {
        return server.send(ApiRequest.deleteVersion(path(name), resourceVersion))
                .thenApply(ApiResponse::ifFound)
                .thenApply(gone -> blank(name));
    }

    public static String path(String name) {
        return CONFIG_MAPS + "/" + escape(name);
    }

    ObjectNode toConfigMap() {
        ObjectNode configMap = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        ObjectNode metadata = configMap.putObject("metadata").put("name", name);
        if (exists()) {
            metadata.put("resourceVersion", resourceVersion);
        }
        ObjectNode entries = Json.object();
        kinds.forEach((kind, entry) -> entries.putObject(kind.toString())
                .put("version", entry.version())
                .put("custom", entry.isCustom()));
        ObjectNode data = configMap.putObject("data").put("format", FORMAT).put("kinds", Json.write(entries));
        if (!edgeCluster.isEmpty()) {
            data.put("edgeCluster", edgeCluster);
        }
        values.forEach((key, value) -> data.put(key, value.isEmpty() ? null : value));
        return configMap;
    }
}
