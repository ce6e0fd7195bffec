package dev.drover.placement.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.spi.EdgeListCodec;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * One move of a policy's work under {@code clusters.overlap}, as the policy's status stores it.
 *
 * @param from the replaced edges, which keep their copies
 * @param to the edges that must be ready first
 */
public record Overlap(Instant since, List<String> from, List<String> to) {
    /** The field of a policy's status. */
    public static final String FIELD = "overlaps";

    public Overlap {
        from = List.copyOf(new TreeSet<>(from));
        to = List.copyOf(new TreeSet<>(to));
    }

    /** Leaves out an entry whose time cannot be read. */
    public static List<Overlap> savedIn(HubObject policy) {
        return policy.status()
                .tree()
                .path(FIELD)
                .valueStream()
                .flatMap(Overlap::read)
                .toList();
    }

    private static Stream<Overlap> read(JsonNode entry) {
        try {
            Instant since = Instant.parse(Json.text(entry, "since"));
            return Stream.of(new Overlap(since, EdgeListCodec.names(entry, "from"), EdgeListCodec.names(entry, "to")));
        } catch (DateTimeParseException unreadable) {
            return Stream.empty();
        }
    }

    /** Adds the overlaps to a merge patch of a policy's status. With none, the patch removes the field. */
    public static void putInto(ObjectNode patch, List<Overlap> overlaps) {
        ArrayNode entries = Json.array();
        for (Overlap overlap : overlaps) {
            ObjectNode entry = entries.addObject().put("since", overlap.since().toString());
            EdgeListCodec.putNames(entry, "from", overlap.from());
            EdgeListCodec.putNames(entry, "to", overlap.to());
        }
        patch.set(FIELD, entries.isEmpty() ? patch.nullNode() : entries);
    }
}
