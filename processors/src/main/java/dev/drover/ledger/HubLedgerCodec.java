package dev.drover.ledger;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.copy.HubEpoch;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.DeletionBrakes;
import dev.drover.spi.EdgeListCodec;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads and writes the epoch and the deletion brakes in the hub's ledger. It is a stored format. */
public final class HubLedgerCodec {
    /** The most objects stored per set. A restart forgets the rest, which can only make the brake hold more. */
    private static final int MOST_OBJECTS = 10_000;

    /** The room for the packed edges of one scope. A brake has two scopes. */
    private static final int MOST_PACKED_CHARS = 96 * 1024;

    /** Limits the memory that a damaged count of edges can take. */
    private static final int MOST_EDGES = 1_000_000;

    private static final String EDGES = "edges";
    private static final String TEAM_BRAKES = "teamBrakes";

    /** The room for all teams' brakes. The admins' brake may need half of a ConfigMap's 1 MiB. */
    static final int MOST_TEAM_CHARS = 256 * 1024;

    /** The room for one team's brake. Every write of the ledger carries it, so one team must not make it large. */
    private static final int MOST_CHARS_PER_TEAM = 64 * 1024;

    private HubLedgerCodec() {}

    public static HubEpoch epoch(Ledger ledger) {
        return new HubEpoch(HubEpoch.parse(ledger.value("count")), HubEpoch.Gap.read(ledger.jsonValue("gaps")));
    }

    public static Ledger with(Ledger ledger, HubEpoch epoch) {
        return ledger.withValue("count", Long.toString(epoch.value()))
                .withValue("gaps", HubEpoch.Gap.write(epoch.gaps()));
    }

    public static DeletionBrakes brakes(Ledger ledger) {
        Map<String, DeletionBrake> byOwner = new HashMap<>();
        ledger.jsonValue(TEAM_BRAKES).forEachEntry((team, brake) -> byOwner.put(team, read(brake)));
        byOwner.put(DeletionBrakes.ADMINS, read(ledger.jsonValue("brake")));
        return new DeletionBrakes(byOwner);
    }

    public static Ledger with(Ledger ledger, DeletionBrakes brakes) {
        return ledger.withValue("brake", inFull(brakes.of(DeletionBrakes.ADMINS)))
                .withValue(TEAM_BRAKES, ofTeams(brakes));
    }

    /**
     * Every team gets room for a summary first, the engaged ones before the others. The room that is left goes to the
     * smallest brakes, so that a team which deletes much takes none from a team which deletes little.
     */
    private static ObjectNode ofTeams(DeletionBrakes brakes) {
        List<String> smallestFirst = brakes.byOwner().keySet().stream()
                .filter(owner -> !owner.equals(DeletionBrakes.ADMINS))
                .sorted(Comparator.comparing((String team) -> entryCount(brakes.of(team)))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
        List<String> engagedFirst = smallestFirst.stream()
                .sorted(Comparator.comparing(team -> !brakes.of(team).isEngaged()))
                .toList();
        ObjectNode json = Json.object();
        int room = MOST_TEAM_CHARS - "{}".length();
        for (String team : engagedFirst) {
            ObjectNode summary = summaryOf(brakes.of(team));
            room -= team.length() + "'':,".length() + Json.write(summary).length();
            if (room < 0) {
                return json;
            }
            json.set(team, summary);
        }
        for (String team : smallestFirst) {
            ObjectNode full = inFull(brakes.of(team));
            int length = Json.write(full).length();
            room -= length - Json.write(json.path(team)).length();
            if (room < 0 || length > MOST_CHARS_PER_TEAM) {
                return json;
            }
            json.set(team, full);
        }
        return json;
    }

    private static int entryCount(DeletionBrake brake) {
        return brake.objects().size()
                + brake.edges().size()
                + Stream.of(brake.held(), brake.released())
                        .mapToInt(
                                scope -> scope.objects().size() + scope.edges().size())
                        .sum();
    }

    /** A brake without names. What it leaves out can only make the team's brake hold more after a restart. */
    private static ObjectNode summaryOf(DeletionBrake brake) {
        ObjectNode json = Json.object();
        long latest = Stream.concat(brake.objects().values().stream(), brake.edges().values().stream())
                .reduce(0L, Math::max);
        json.putArray("summary")
                .add(brake.objects().size())
                .add(brake.edges().size())
                .add(latest)
                .add(brake.held().time());
        return withTripped(json, brake);
    }

    private static DeletionBrake fromSummary(JsonNode summary, DeletionBrake.Limit tripped) {
        long latest = summary.path(2).asLong();
        Set<String> any = Set.of(DeletionBrake.Scope.ANY);
        DeletionBrake.Scope held = tripped == DeletionBrake.Limit.NONE
                ? DeletionBrake.Scope.NONE
                : new DeletionBrake.Scope(any, any, summary.path(3).asLong(), 0);
        Map<String, Long> objects = placeholders(summary.path(0).asInt(), latest);
        Map<String, Long> edges = placeholders(summary.path(1).asInt(), latest);
        return new DeletionBrake(objects, edges, tripped, held, 0, DeletionBrake.Scope.NONE);
    }

    /** Names that no object's digest and no edge has, so that each counts as one more. */
    private static Map<String, Long> placeholders(int count, long time) {
        return IntStream.range(0, Math.min(count, MOST_OBJECTS)).boxed().collect(toMap(n -> "#" + n, n -> time));
    }

    private static DeletionBrake read(JsonNode brake) {
        DeletionBrake.Limit tripped =
                switch (brake.path("tripped").asText()) {
                    case "" -> DeletionBrake.Limit.NONE;
                    case "edges" -> DeletionBrake.Limit.EDGES;
                    default -> DeletionBrake.Limit.OBJECTS;
                };
        if (brake.has("summary")) {
            return fromSummary(brake.path("summary"), tripped);
        }
        Map<String, Long> objects = times(brake.path("objects"));
        Map<String, Long> edges = new HashMap<>(times(brake.path(EDGES)));
        JsonNode tally = brake.path("edgeTally");
        int counted = Math.min(tally.path(0).asInt(), MOST_EDGES);
        for (int n = 0; edges.size() < counted; n++) {
            edges.putIfAbsent("#" + n, tally.path(1).asLong());
        }
        return new DeletionBrake(objects, edges, tripped, scope(brake.path("held")), 0, scope(brake.path("released")));
    }

    private static ObjectNode inFull(DeletionBrake brake) {
        ObjectNode json = Json.object();
        put(json, "objects", brake.objects(), MOST_OBJECTS);
        put(json, EDGES, brake.edges(), EdgeListCodec.MOST_NAMED);
        if (brake.edges().size() > EdgeListCodec.MOST_NAMED) { // The others still count after a restart, unnamed.
            json.putArray("edgeTally")
                    .add(brake.edges().size())
                    .add(Collections.max(brake.edges().values()));
        }
        if (!put(json, "held", brake.held())) {
            json.withArray("/held/edges").add(DeletionBrake.Scope.ANY);
        }
        put(json, "released", brake.released()); // An edge that is left out is not released after a restart.
        return withTripped(json, brake);
    }

    private static ObjectNode withTripped(ObjectNode json, DeletionBrake brake) {
        if (brake.isEngaged()) {
            json.put("tripped", brake.tripped().name().toLowerCase(Locale.ROOT));
        }
        return json;
    }

    private static Map<String, Long> times(JsonNode times) {
        return times.propertyStream()
                .collect(toMap(Map.Entry::getKey, each -> each.getValue().asLong()));
    }

    private static DeletionBrake.Scope scope(JsonNode scope) {
        Set<String> objects = Set.copyOf(Json.strings(scope.path("objects")));
        Set<String> edges = Set.copyOf(EdgeListCodec.names(scope, EDGES));
        long time = scope.path("time").asLong();
        return new DeletionBrake.Scope(objects, edges, time, scope.path("count").asLong());
    }

    private static void put(ObjectNode json, String key, Map<String, Long> times, int most) {
        new TreeMap<>(times)
                .entrySet().stream()
                        .limit(most)
                        .forEach(each -> json.withObjectProperty(key).put(each.getKey(), each.getValue()));
    }

    /** Returns whether there was room for all the scope's edges. */
    private static boolean put(ObjectNode json, String key, DeletionBrake.Scope scope) {
        if (scope.equals(DeletionBrake.Scope.NONE)) {
            return true;
        }

        ObjectNode node = json.putObject(key).put("time", scope.time()).put("count", scope.count());
        scope.objects().stream().sorted().limit(MOST_OBJECTS).forEach(node.putArray("objects")::add);
        EdgeListCodec.putNames(node, EDGES, scope.edges());
        String rest = EdgeListCodec.restOf(EDGES);
        boolean fits = !node.has(rest) || Json.itemSize(node.get(rest)) <= MOST_PACKED_CHARS;
        if (!fits) {
            node.remove(rest);
        }
        return fits;
    }
}
