package dev.drover.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.drover.model.DroverException;
import dev.drover.model.Json;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands on each item of one page of a listing as it arrives, so that a whole fleet can be listed at once. */
final class ListReader implements Transfer.Reader {
    private static final String NOT_A_LIST = "the answer is not a Kubernetes API server's";

    private final Consumer<ObjectNode> onItem;
    private @Nullable JsonParser parser;
    private @Nullable TokenBuffer part;
    private JsonNode metadata = MissingNode.getInstance();
    private String field = "";
    private int depth;
    private boolean hasItems;
    private boolean isWhole;

    ListReader(Consumer<ObjectNode> onItem) {
        this.onItem = onItem;
    }

    @Override
    public boolean begin() {
        return false;
    }

    /** The parser stays open after the list's closing brace, since a line end or an empty chunk can still follow. */
    @Override
    public void take(byte[] bytes) {
        try {
            JsonParser tokens = parser == null ? Json.feedable() : parser;
            parser = tokens;
            ((ByteArrayFeeder) tokens.getNonBlockingInputFeeder()).feedInput(bytes, 0, bytes.length);
            for (JsonToken token = tokens.nextToken(); token != JsonToken.NOT_AVAILABLE; token = tokens.nextToken()) {
                read(tokens, token);
            }
        } catch (IOException e) {
            throw new DroverException(NOT_A_LIST); // Jackson's words can quote a Secret.
        }
    }

    private void read(JsonParser tokens, JsonToken token) throws IOException {
        if (isWhole || (depth == 0 && token != JsonToken.START_OBJECT)) {
            throw new DroverException(NOT_A_LIST);
        }
        int partDepth = field.equals("items") ? 2 : field.equals("metadata") ? 1 : -1;
        if (token == JsonToken.FIELD_NAME && depth == 1) {
            field = tokens.currentName();
            hasItems |= field.equals("items");
        } else if (token == JsonToken.START_OBJECT && depth == partDepth) {
            part = new TokenBuffer(tokens);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        isWhole = depth == 0;
        TokenBuffer open = part;
        if (open == null) {
            return;
        }
        open.copyCurrentEvent(tokens);
        if (depth == partDepth) {
            part = null;
            JsonNode value = Json.read(open.asParser());
            if (partDepth == 1) {
                metadata = value;
            } else {
                onItem.accept((ObjectNode) value);
            }
        }
    }

    /** The list's own metadata, once the answer has ended. Fails unless it was a whole list. */
    JsonNode metadata() {
        if (!isWhole || !hasItems) {
            throw new DroverException(NOT_A_LIST);
        }
        return metadata;
    }
}
