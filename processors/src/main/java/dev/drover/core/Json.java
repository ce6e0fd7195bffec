package dev.drover.core;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads and writes generic JSON trees. Drover uses no typed Kubernetes model, so it cannot drop an unknown field. */
public final class Json {
    /** The most characters of one key or value that a parser takes. */
    public static final int MAX_TEXT_LENGTH = 64 << 20;

    private static final ObjectMapper MAPPER = JsonMapper.builder(factory())
            .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .build();

    private Json() {}

    /** Reads map keys as long as any other text. Jackson's own limit is 50,000 characters, and servers store longer. */
    public static JsonFactory factory() {
        StreamReadConstraints.Builder limits = StreamReadConstraints.builder();
        limits.maxNameLength(MAX_TEXT_LENGTH).maxStringLength(MAX_TEXT_LENGTH);
        return JsonFactory.builder().streamReadConstraints(limits.build()).build();
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ArrayNode array() {
        return MAPPER.createArrayNode();
    }

    /** Parses JSON. The error quotes none of it, since it may be a Secret. */
    public static JsonNode parse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new DroverException("the text is not JSON");
        }
    }

    /** Parses JSON from UTF-8. The error quotes none of it, since it may be a Secret. */
    public static JsonNode parse(byte[] bytes, int from, int length) {
        try {
            return MAPPER.readTree(bytes, from, length);
        } catch (IOException e) {
            throw new DroverException("the text is not JSON");
        }
    }

    /** A missing node if the text is not JSON. */
    public static JsonNode tryParse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }

    /** Writes JSON with its keys sorted, so that equal values give equal text. */
    public static String write(JsonNode value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The bytes that a value takes as an item of a JSON list, with its comma. */
    public static int itemSize(JsonNode item) {
        return write(item).getBytes(StandardCharsets.UTF_8).length + 1;
    }

    /** Converts a tree to plain maps, lists, strings, numbers and booleans. */
    public static Map<String, Object> toMap(ObjectNode object) {
        return MAPPER.convertValue(object, new TypeReference<LinkedHashMap<String, Object>>() {});
    }

    /** The error quotes none of the map, since it may be a Secret. */
    public static ObjectNode fromMap(Map<?, ?> map) {
        try {
            return (ObjectNode) MAPPER.readTree(MAPPER.writeValueAsBytes(map));
        } catch (IOException e) {
            throw new DroverException("the map holds something that JSON cannot, or is nested over 1,000 deep");
        }
    }

    public static Map<String, String> stringMap(JsonNode object) {
        Map<String, String> map = new HashMap<>();
        object.forEachEntry((key, value) -> map.put(key, value.asText()));
        return Map.copyOf(map);
    }

    public static List<String> strings(JsonNode array) {
        return array.isEmpty() ? List.of() : list(array, JsonNode::asText);
    }

    /** Reads each item of an array. */
    public static <T> List<T> list(JsonNode array, Function<JsonNode, T> reader) {
        return array.valueStream().map(reader).toList();
    }

    /** A field's value as text; the empty string if the field is absent. */
    public static String text(JsonNode object, String field) {
        return object.path(field).asText();
    }

    /** Encodes text as a value in the {@code data} of a Secret. */
    public static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Removes fields from the object at a JSON pointer, if there is one. */
    public static void remove(JsonNode root, String pointer, String... fields) {
        if (root.at(pointer) instanceof ObjectNode object) {
            object.remove(List.of(fields));
        }
    }

    /** Removes the field at a JSON pointer, if there is one. */
    public static void remove(JsonNode root, JsonPointer field) {
        if (root.at(field.head()) instanceof ObjectNode object) {
            object.remove(field.last().getMatchingProperty());
        }
    }

    /** Whether a value is absent, null, or a map or list with nothing in it. */
    public static boolean isEmpty(JsonNode value) {
        return value.isMissingNode() || value.isNull() || (value.isContainerNode() && value.isEmpty());
    }
}
