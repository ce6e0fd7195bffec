package dev.drover.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ObjectLimits;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Builds the JSON tree of one object from a parser's tokens, and omits what exceeds {@link ObjectLimits}. Jackson's own
 * limits would fail the parser, and with it the rest of a list or a watch. One thread at a time uses a builder.
 */
public final class BoundedTreeBuilder {
    /** Above the limit, since managedFields and a ManifestWork wrap a valid object in a few more levels. */
    private static final int MAX_KEPT_DEPTH = ObjectLimits.MAX_DEPTH + 20;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** A group of the object's top-level fields that has a size limit of its own. */
    private static final class Section {
        long size;

        @Nullable
        String excess;
    }

    private final boolean isEvent;
    private final long maxSize;
    private final Deque<JsonNode> open = new ArrayDeque<>();
    private final Section identity = new Section();
    private final Section content = new Section();
    private final Section status = new Section();
    private Section section = identity;
    private JsonNode root = MissingNode.getInstance();
    private String field = "";
    private int skippedLevels;

    private BoundedTreeBuilder(boolean isEvent, long maxSize) {
        this.isEvent = isEvent;
        this.maxSize = maxSize;
    }

    public static BoundedTreeBuilder ofObject() {
        return new BoundedTreeBuilder(false, ObjectLimits.MAX_SIZE);
    }

    /** For a watch event, which has the object in its field {@code object}. */
    public static BoundedTreeBuilder ofEvent() {
        return new BoundedTreeBuilder(true, ObjectLimits.MAX_SIZE);
    }

    /** For a response that is in memory already, and may be a list or a schema of any size. */
    static BoundedTreeBuilder ofResponse() {
        return new BoundedTreeBuilder(false, Long.MAX_VALUE);
    }

    /** Consumes tokens until the value is complete or the parser runs dry, and returns whether it is complete. */
    public boolean consumeAll(JsonParser tokens) throws IOException {
        JsonToken token;
        while ((token = tokens.nextToken()) != null && token != JsonToken.NOT_AVAILABLE) {
            if (consume(tokens, token)) {
                return true;
            }
        }
        return false;
    }

    /** Consumes the parser's current token, and returns whether that token completes the value. */
    public boolean consume(JsonParser tokens, JsonToken token) throws IOException {
        if (skippedLevels > 0) {
            skippedLevels += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        } else if (token == JsonToken.FIELD_NAME) {
            beginField(tokens.currentName());
        } else if (token.isStructEnd()) {
            open.pop();
        } else {
            addValue(tokens, token);
        }
        return open.isEmpty();
    }

    private int level() {
        return open.size() - (isEvent ? 1 : 0);
    }

    private void beginField(String name) {
        field = name;
        if (level() <= 1) {
            section = switch (name) {
                case "apiVersion", "kind", "metadata" -> identity;
                case "status" -> status;
                default -> level() == 0 ? identity : content;
            };
        }
        section.size += name.length();
    }

    private void addValue(JsonParser tokens, JsonToken token) throws IOException {
        int length = token.isScalarValue() ? tokens.getTextLength() : 0;
        section.size += length + 2;
        if (section.size > maxSize && !open.isEmpty()) {
            section.excess = ObjectLimits.TOO_LARGE;
            skippedLevels = token.isStructStart() ? 1 : 0;
        } else if (token.isStructStart()) {
            addContainer(token == JsonToken.START_OBJECT ? NODES.objectNode() : NODES.arrayNode());
        } else if (token.isNumeric() && length > ObjectLimits.MAX_NUMBER_LENGTH) {
            section.excess = ObjectLimits.NUMBER_TOO_LONG;
            attach(NODES.nullNode());
        } else {
            attach(scalar(tokens, token));
        }
    }

    /** Depth in the metadata is not reported: only managedFields can be deep, and they mirror another section. */
    @SuppressWarnings("ReferenceEquality")
    private void addContainer(JsonNode container) {
        attach(container);
        if (level() >= ObjectLimits.MAX_DEPTH && section != identity) {
            section.excess = ObjectLimits.TOO_DEEP;
        }
        if (level() >= MAX_KEPT_DEPTH) {
            skippedLevels = 1;
        } else {
            open.push(container);
        }
    }

    private void attach(JsonNode value) {
        JsonNode parent = open.peek();
        if (parent instanceof ObjectNode map) {
            map.set(field, value);
        } else if (parent instanceof ArrayNode list) {
            list.add(value);
        } else {
            root = value;
        }
    }

    /** The node types are those of Jackson's own tree reader, so that equal values make equal trees. */
    private static JsonNode scalar(JsonParser tokens, JsonToken token) throws IOException {
        return switch (token) {
            case VALUE_STRING -> NODES.textNode(tokens.getText());
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(tokens.getDoubleValue());
            case VALUE_NUMBER_INT ->
                switch (tokens.getNumberType()) {
                    case INT -> NODES.numberNode(tokens.getIntValue());
                    case LONG -> NODES.numberNode(tokens.getLongValue());
                    default -> NODES.numberNode(tokens.getBigIntegerValue());
                };
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(token == JsonToken.VALUE_TRUE);
            default -> NODES.nullNode();
        };
    }

    public boolean hasBegun() {
        return !root.isMissingNode();
    }

    /** The value, with a note of each limit that the object exceeds. */
    public JsonNode build() {
        if ((isEvent ? root.path("object") : root) instanceof ObjectNode object) {
            note(object, ObjectLimits.Part.CONTENT, identity);
            note(object, ObjectLimits.Part.CONTENT, content);
            note(object, ObjectLimits.Part.STATUS, status);
        }
        return root;
    }

    private static void note(ObjectNode object, ObjectLimits.Part part, Section section) {
        if (section.excess != null) {
            part.markExcess(object, section.excess);
        }
    }
}
