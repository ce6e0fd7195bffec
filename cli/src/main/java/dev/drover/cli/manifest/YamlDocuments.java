package dev.drover.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.ObjectLimits;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds JSON trees from a YAML parser's events, so that it can stop once the text nests or repeats too much. */
final class YamlDocuments {
    /** The time to scan one long value grows with the square of its length divided by this buffer size. */
    private static final int BUFFER = 4 << 20;

    private final String name;
    private final SizeLimit sizeLimit;
    private final boolean allowsRepeatedKeys;
    private final Iterator<Event> events;
    private final Map<String, JsonNode> anchors = new HashMap<>();
    private int line = 1;

    YamlDocuments(String text, String name, SizeLimit sizeLimit, boolean allowsRepeatedKeys) {
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(Math.min(text.length() + 2, BUFFER))
                .build();
        this.allowsRepeatedKeys = allowsRepeatedKeys;
        this.name = name;
        this.sizeLimit = sizeLimit;
        // Read one short: if a buffer ends in the first half of a surrogate pair, the parser reads past its end.
        Reader reader = new StringReader(text) {
            @Override
            public int read(char[] into, int from, int length) throws IOException {
                return super.read(into, from, length > 1 ? length - 1 : length);
            }
        };
        this.events = new Parse(settings).parseReader(reader).iterator();
    }

    List<ManifestParser.Parsed> read() {
        List<ManifestParser.Parsed> documents = new ArrayList<>();
        for (Event event = next(); event.getEventId() != Event.ID.StreamEnd; event = next()) {
            if (event instanceof NodeEvent) {
                int start = line;
                documents.add(new ManifestParser.Parsed(value(event, 1), start));
                anchors.clear();
            }
        }
        return documents;
    }

    private Event next() {
        try {
            Event event = events.next();
            event.getStartMark().ifPresent(mark -> line = mark.getLine() + 1);
            return event;
        } catch (MarkedYamlEngineException e) {
            e.getProblemMark().ifPresent(mark -> line = mark.getLine() + 1);
            Optional<String> column = e.getProblemMark().map(mark -> " at column " + (mark.getColumn() + 1));
            throw fault("this is not valid YAML" + column.orElse("") + "; check its indentation, tabs and quotes");
        } catch (ReaderException e) {
            throw fault("a control character follows, which YAML takes only as an escape in double quotes");
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw fault("what follows is not valid YAML");
        }
    }

    private JsonNode value(Event event, int depth) {
        if (event instanceof AliasEvent alias) {
            JsonNode known = anchors.get(alias.getAlias().getValue());
            if (known == null) {
                throw fault("an alias has no anchor before it; put text that starts with * in quotes");
            }
            require(sizeLimit.allowsRepeat(known, depth));
            return known.deepCopy();
        }
        require(sizeLimit.allows(depth));
        JsonNode value =
                switch (event.getEventId()) {
                    case MappingStart -> map(depth);
                    case SequenceStart -> list(depth);
                    default -> YamlScalars.of((ScalarEvent) event);
                };
        ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), value));
        return value;
    }

    private ArrayNode list(int depth) {
        ArrayNode list = Json.array();
        for (Event event = next(); event.getEventId() != Event.ID.SequenceEnd; event = next()) {
            list.add(value(event, depth + 1));
        }
        return list;
    }

    private ObjectNode map(int depth) {
        ObjectNode map = Json.object();
        List<JsonNode> merged = new ArrayList<>(0);
        for (Event event = next(); event.getEventId() != Event.ID.MappingEnd; event = next()) {
            JsonNode key = value(event, depth + 1);
            String field = key.asText();
            if (key.isContainerNode()) {
                throw fault("a key must be text; is this a template that has not been rendered?");
            }
            if (map.has(field) && !allowsRepeatedKeys) {
                throw fault("this key is in its map twice; remove one, or put --- between two objects");
            }
            boolean isMerge = event instanceof ScalarEvent scalar && scalar.isPlain() && field.equals("<<");
            JsonNode value = value(next(), depth + 1);
            if (isMerge) {
                merged.addAll(value.isArray() ? value.valueStream().toList() : List.of(value));
            } else {
                map.set(field, value);
            }
        }
        for (JsonNode other : merged) {
            if (!other.isObject()) {
                throw fault("<< takes a map, or a list of maps");
            }
            other.forEachEntry(map::putIfAbsent);
        }
        return map;
    }

    private void require(boolean hasRoom) {
        if (!hasRoom) {
            throw SizeLimit.exceeded(name + ", line " + line);
        }
    }

    private DroverException fault(String cause) {
        return new DroverException(name + ", line " + line + ": " + cause);
    }

    /** Limits the depth and size of one input, since a few aliases can stand for billions of values. */
    static final class SizeLimit {
        static final int MAX_DEPTH = ObjectLimits.MAX_DEPTH;
        static final int MAX_VALUES = 5_000_000;

        /** How many characters aliases may repeat. Each value also counts for a fixed amount, however short it is. */
        private static final int MAX_REPEATED = 16 << 20;

        private static final int PER_VALUE = 16;

        private long values;
        private long repeated;

        /** Counts a value that is written out, and returns whether the input is still within the limits. */
        boolean allows(int depth) {
            return depth <= MAX_DEPTH && ++values <= MAX_VALUES;
        }

        /** Counts the whole value that an alias stands for, and returns whether the input is within the limits. */
        boolean allowsRepeat(JsonNode value, int depth) {
            repeated += PER_VALUE + (value.isTextual() ? value.asText().length() : 0);
            value.fieldNames().forEachRemaining(name -> repeated += name.length());
            return depth <= MAX_DEPTH
                    && repeated <= MAX_REPEATED
                    && value.valueStream().allMatch(inner -> allowsRepeat(inner, depth + 1));
        }

        static DroverException exceeded(String where) {
            return new DroverException(where + ": the input nests more than " + MAX_DEPTH
                    + " deep or has too many values or aliases; check that it is the right file");
        }
    }
}
