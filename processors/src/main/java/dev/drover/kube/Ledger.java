package dev.drover.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.DroverException;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A ConfigMap in which Drover notes, before it acts, what it must be able to find again after a restart.
 *
 * @param resourceVersion empty if it has not been written yet
 * @param edgeCluster the EdgeCluster that serves the edge; empty in the hub's own ledger
 */
public record Ledger(String name, String resourceVersion, String edgeCluster, Map<Kind, Entry> kinds) {
    private static final String FORMAT = "1";
    private static final String CONFIG_MAPS = ApiPaths.collection("v1", "configmaps", Marks.SYSTEM_NAMESPACE);

    /** The version in which a kind's copies travel, and whether a CRD defines the kind on the hub. */
    public record Entry(String version, boolean isCustom) {}

    public Ledger {
        kinds = Map.copyOf(kinds);
    }

    public static Ledger blank(String name) {
        return new Ledger(name, "", "", Map.of());
    }

    public static CompletableFuture<Ledger> read(ApiServer server, String name, Duration timeout) {
        return server.send(
                        Request.get(CONFIG_MAPS + "/" + ApiPaths.escape(name)).within(timeout))
                .thenApply(reply -> reply.ifFound().map(Ledger::of).orElseGet(() -> blank(name)));
    }

    static Ledger of(JsonNode configMap) {
        String name = configMap.at("/metadata/name").asText();
        JsonNode data = configMap.path("data");
        String where = "the ledger " + Marks.SYSTEM_NAMESPACE + "/" + name;
        if (!data.path("format").asText().equals(FORMAT)) {
            throw new DroverException(where + " is in a format that this version does not know; upgrade Drover");
        }
        Map<Kind, Entry> kinds = new HashMap<>();
        try {
            Json.parse(data.path("kinds").asText("{}"))
                    .properties()
                    .forEach(kind -> kinds.put(
                            Kind.parse(kind.getKey()),
                            new Entry(
                                    kind.getValue().path("version").asText(),
                                    kind.getValue().path("custom").asBoolean())));
        } catch (DroverException e) {
            throw new DroverException(where + " is damaged: its key 'kinds' is not JSON; correct it", e);
        }
        return new Ledger(
                name,
                configMap.at("/metadata/resourceVersion").asText(),
                data.path("edgeCluster").asText(),
                kinds);
    }

    /** Notes more kinds. None is ever taken out. */
    public Ledger with(String servedBy, Map<Kind, Entry> more) {
        Map<Kind, Entry> all = new HashMap<>(kinds);
        all.putAll(more);
        return new Ledger(name, resourceVersion, servedBy, all);
    }

    /** Fails if the ledger has changed since it was read. */
    public CompletableFuture<Ledger> write(ApiServer server) {
        ObjectNode configMap = toConfigMap();
        if (!resourceVersion.isEmpty()) {
            return server.send(Request.mergePatch(CONFIG_MAPS + "/" + ApiPaths.escape(name), configMap))
                    .thenApply(reply -> of(reply.orThrow()));
        }
        Request create = Request.create(CONFIG_MAPS, configMap);
        return server.send(create)
                .thenCompose(reply -> reply.isNotFound()
                        ? createNamespace(server)
                                .thenCompose(created -> created.isOk() || created.isConflict()
                                        ? server.send(create)
                                        : CompletableFuture.completedFuture(created))
                        : CompletableFuture.completedFuture(reply))
                .thenApply(reply -> of(reply.orThrow()));
    }

    ObjectNode toConfigMap() {
        ObjectNode configMap = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        ObjectNode metadata = configMap.putObject("metadata").put("name", name);
        if (!resourceVersion.isEmpty()) {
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
        return configMap;
    }

    private static CompletableFuture<Reply> createNamespace(ApiServer server) {
        ObjectNode namespace = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        namespace.putObject("metadata").put("name", Marks.SYSTEM_NAMESPACE);
        return server.send(Request.create(ApiPaths.collection("v1", "namespaces", ""), namespace));
    }
}
