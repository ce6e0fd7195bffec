package dev.drover.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Writes and reads a field that has an entry for each edge, a stored format. The field holds the first {@link
 * #MOST_NAMED} edges by name. Any others are packed into a sibling whose name ends in {@code Rest}, because an API
 * server validates, prunes and compares each item of a list at each write, and takes a string as it is.
 */
public final class EdgeListCodec {
    /** Up to this many edges, a status, the metrics, the Events and the fleet page name every one. */
    public static final int MOST_NAMED = 1000;

    private static final String PACKED = "gzip";
    private static final int MOST_UNPACKED_BYTES = 8 << 20;

    private EdgeListCodec() {}

    /** The sibling that has the {@code count} of the other edges, and under {@code gzip} a line for each. */
    public static String restOf(String field) {
        return field + "Rest";
    }

    public static void putNames(ObjectNode parent, String field, Collection<String> edges) {
        List<String> sorted = edges.stream().sorted().toList();
        sorted.stream().limit(MOST_NAMED).forEach(parent.putArray(field)::add);
        putRest(parent, field, sorted.stream());
    }

    /** Writes a map by edge. No value may have a line break. */
    public static void putValues(ObjectNode parent, String field, Map<String, String> byEdge) {
        Map<String, String> sorted = new TreeMap<>(byEdge);
        ObjectNode named = parent.putObject(field);
        sorted.entrySet().stream().limit(MOST_NAMED).forEach(each -> named.put(each.getKey(), each.getValue()));
        putRest(parent, field, sorted.entrySet().stream().map(each -> each.getKey() + " " + each.getValue()));
    }

    private static void putRest(ObjectNode parent, String field, Stream<String> allLines) {
        List<String> lines = allLines.skip(MOST_NAMED).toList();
        if (lines.isEmpty()) {
            return;
        }

        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write((String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        parent.putObject(restOf(field))
                .put("count", lines.size())
                .put(PACKED, Base64.getEncoder().encodeToString(packed.toByteArray()));
    }

    /** All the edges, in the order in which they are stored. */
    public static List<String> names(JsonNode parent, String field) {
        return Stream.concat(Json.strings(parent.path(field)).stream(), rest(parent, field))
                .toList();
    }

    public static Map<String, String> values(JsonNode parent, String field) {
        Map<String, String> byEdge = new HashMap<>(Json.stringMap(parent.path(field)));
        rest(parent, field)
                .map(line -> line.split(" ", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> byEdge.put(parts[0], parts[1]));
        return byEdge;
    }

    /** A rest that is damaged counts as empty, like a list from which someone has removed those edges. */
    private static Stream<String> rest(JsonNode parent, String field) {
        String packed = Json.text(parent.path(restOf(field)), PACKED);
        if (packed.isEmpty()) {
            return Stream.empty();
        }

        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
            byte[] text = in.readNBytes(MOST_UNPACKED_BYTES);
            return in.read() < 0 ? new String(text, StandardCharsets.UTF_8).lines() : Stream.empty();
        } catch (IOException | IllegalArgumentException damaged) {
            return Stream.empty();
        }
    }
}
