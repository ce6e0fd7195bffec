package dev.drover.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.Ledger;
import dev.drover.model.Json;
import dev.drover.plan.Brake;
import dev.drover.plan.Count;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How the hub's ledger holds the counter and the brake. It is a stored format. */
final class LedgerNotes {
    /** Of each set of objects. Beyond that a restart forgets some, which can only make the brake hold more. */
    private static final int MOST_OBJECTS = 10_000;

    private LedgerNotes() {}

    static Count count(Ledger ledger) {
        return new Count(Count.parse(ledger.note("count")), Count.Gap.read(ledger.jsonNote("gaps")));
    }

    static Ledger with(Ledger ledger, Count count) {
        return ledger.withNote("count", Long.toString(count.value())).withNote("gaps", Count.Gap.write(count.gaps()));
    }

    static Brake brake(Ledger ledger) {
        JsonNode brake = ledger.jsonNote("brake");
        Brake.Limit tripped =
                switch (brake.path("tripped").asText()) {
                    case "" -> Brake.Limit.NONE;
                    case "edges" -> Brake.Limit.EDGES;
                    default -> Brake.Limit.OBJECTS;
                };
        return new Brake(
                times(brake.path("objects")),
                times(brake.path("edges")),
                tripped,
                scope(brake.path("held")),
                0,
                scope(brake.path("released")));
    }

    static Ledger with(Ledger ledger, Brake brake) {
        ObjectNode note = Json.object();
        put(note, "objects", brake.objects());
        put(note, "edges", brake.edges());
        put(note, "held", brake.held());
        put(note, "released", brake.released());
        if (brake.isEngaged()) {
            note.put("tripped", brake.tripped().name().toLowerCase(Locale.ROOT));
        }
        return ledger.withNote("brake", note);
    }

    private static Map<String, Long> times(JsonNode times) {
        return times.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().asLong()));
    }

    private static Brake.Scope scope(JsonNode scope) {
        return new Brake.Scope(
                Set.copyOf(Json.strings(scope.path("objects"))),
                Set.copyOf(Json.strings(scope.path("edges"))),
                scope.path("time").asLong(),
                scope.path("count").asLong());
    }

    private static void put(ObjectNode note, String key, Map<String, Long> times) {
        new TreeMap<>(times)
                .entrySet().stream()
                        .limit(MOST_OBJECTS)
                        .forEach(each -> note.withObjectProperty(key).put(each.getKey(), each.getValue()));
    }

    private static void put(ObjectNode note, String key, Brake.Scope scope) {
        if (!scope.equals(Brake.Scope.NONE)) {
            ObjectNode node = note.putObject(key).put("time", scope.time()).put("count", scope.count());
            scope.objects().stream().sorted().limit(MOST_OBJECTS).forEach(node.putArray("objects")::add);
            scope.edges().stream().sorted().forEach(node.putArray("edges")::add);
        }
    }
}
