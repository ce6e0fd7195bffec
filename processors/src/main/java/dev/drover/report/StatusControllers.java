package dev.drover.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.StatusManagers;
import dev.drover.spi.HubWrite;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads and extends the ConfigMap {@code status-controllers}, which lists the hub's controllers whose status Drover
 * leaves alone. Drover adds each controller that it detects, so that a restart does not overwrite that status again.
 * There is a key for each kind, such as {@code Certificate.cert-manager.io}, with one field manager on each line.
 */
public final class StatusControllers {
    public static final ObjectKey CONFIG_MAP =
            new ObjectKey(Kind.CONFIG_MAP, Ownership.SYSTEM_NAMESPACE, "status-controllers");

    private StatusControllers() {}

    /** Whether a controller of the hub, or a user's route, writes an object's status. */
    public static boolean writeStatusOf(HubObject object, HubQueries hub) {
        StatusManagers managers = object.statusManagers();
        return managers.hasController()
                || !managers.routes().isEmpty()
                || (!managers.notOverwritten().isEmpty()
                        && managersOf(object.key().kind(), data(hub.get(CONFIG_MAP)))
                                .anyMatch(managers.notOverwritten()::contains));
    }

    /** The objects whose status an edit of the ConfigMap can give to Drover, or take from it. */
    public static List<ObjectKey> affectedByEdit(HubQueries hub) {
        return hub.keys()
                .flatMap(key -> hub.get(key).stream())
                .filter(object -> !object.statusManagers().unclassified().isEmpty())
                .map(HubObject::key)
                .toList();
    }

    /** The write that adds a field manager to the ConfigMap. */
    public static HubWrite.Write adding(Kind kind, String manager, HubQueries hub) {
        Optional<HubObject> stored = hub.get(CONFIG_MAP);
        ObjectNode data = data(stored);
        Stream<String> managers = Stream.concat(managersOf(kind, data), Stream.of(manager));
        data.put(kind.toString(), managers.distinct().collect(Collectors.joining("\n")));
        if (stored.isPresent()) {
            return new HubWrite.Patch(
                    stored.get(), CanonicalJson.of(Json.object().set("/data", data)), List.of());
        }
        ObjectNode configMap = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        configMap.putObject("metadata").put("namespace", CONFIG_MAP.namespace()).put("name", CONFIG_MAP.name());
        return new HubWrite.Create(CONFIG_MAP, CanonicalJson.of(configMap.set("data", data)), List.of());
    }

    private static ObjectNode data(Optional<HubObject> configMap) {
        return configMap
                .map(stored -> stored.content().tree().withObjectProperty("data"))
                .orElseGet(Json::object);
    }

    private static Stream<String> managersOf(Kind kind, JsonNode data) {
        return data.path(kind.toString()).asText().lines();
    }
}
