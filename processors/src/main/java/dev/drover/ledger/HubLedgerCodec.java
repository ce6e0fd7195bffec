package dev.drover.ledger;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.copy.HubEpoch;
import dev.drover.safety.rules.DeletionBrake;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads and writes the epoch and the state of the deletion brake in the hub's ledger. It is a stored format. */
public final class HubLedgerCodec {
    /** The most objects stored per set. A restart forgets the rest, which can only make the brake hold more. */
    private static final int MOST_OBJECTS = 10_000;

    private HubLedgerCodec() {}

    public static HubEpoch epoch(Ledger ledger) {
        return new HubEpoch(HubEpoch.parse(ledger.value("count")), HubEpoch.Gap.read(ledger.jsonValue("gaps")));
    }

    public static Ledger with(Ledger ledger, HubEpoch epoch) {
        return ledger.withValue("count", Long.toString(epoch.value()))
                .withValue("gaps", HubEpoch.Gap.write(epoch.gaps()));
    }

    public static DeletionBrake brake(Ledger ledger) {
        JsonNode brake = ledger.jsonValue("brake");
        DeletionBrake.Limit tripped =
                switch (brake.path("tripped").asText()) {
                    case "" -> DeletionBrake.Limit.NONE;
                    case "edges" -> DeletionBrake.Limit.EDGES;
                    default -> DeletionBrake.Limit.OBJECTS;
                };
        Map<String, Long> objects = times(brake.path("objects"));
        Map<String, Long> edges = times(brake.path("edges"));
        return new DeletionBrake(objects, edges, tripped, scope(brake.path("held")), 0, scope(brake.path("released")));
    }

    public static Ledger with(Ledger ledger, DeletionBrake brake) {
        ObjectNode json = Json.object();
        put(json, "objects", brake.objects());
        put(json, "edges", brake.edges());
        put(json, "held", brake.held());
        put(json, "released", brake.released());
        if (brake.isEngaged()) {
            json.put("tripped", brake.tripped().name().toLowerCase(Locale.ROOT));
        }
        return ledger.withValue("brake", json);
    }

    private static Map<String, Long> times(JsonNode times) {
        return times.propertyStream()
                .collect(toMap(Map.Entry::getKey, each -> each.getValue().asLong()));
    }

    private static DeletionBrake.Scope scope(JsonNode scope) {
        Set<String> objects = Set.copyOf(Json.strings(scope.path("objects")));
        Set<String> edges = Set.copyOf(Json.strings(scope.path("edges")));
        long time = scope.path("time").asLong();
        return new DeletionBrake.Scope(objects, edges, time, scope.path("count").asLong());
    }

    private static void put(ObjectNode json, String key, Map<String, Long> times) {
        new TreeMap<>(times)
                .entrySet().stream()
                        .limit(MOST_OBJECTS)
                        .forEach(each -> json.withObjectProperty(key).put(each.getKey(), each.getValue()));
    }

    private static void put(ObjectNode json, String key, DeletionBrake.Scope scope) {
        if (!scope.equals(DeletionBrake.Scope.NONE)) {
            ObjectNode node = json.putObject(key).put("time", scope.time()).put("count", scope.count());
            scope.objects().stream().sorted().limit(MOST_OBJECTS).forEach(node.putArray("objects")::add);
            scope.edges().stream().sorted().forEach(node.putArray("edges")::add);
        }
    }
}
