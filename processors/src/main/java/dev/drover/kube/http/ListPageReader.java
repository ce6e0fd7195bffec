package dev.drover.kube.http;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.kube.BoundedTreeBuilder;
import dev.drover.kube.ServerJson;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Parses one page of a list response and passes on each item as it arrives, so that a whole fleet can be listed at once
 * without buffering the pages. One thread at a time feeds it.
 */
public final class ListPageReader implements HttpCall.Reader {
    private final Consumer<ObjectNode> onItem;
    private @Nullable JsonParser parser;
    private @Nullable BoundedTreeBuilder part;
    private JsonNode metadata = MissingNode.getInstance();
    private String field = "";
    private int depth;
    private boolean hasItems;
    private boolean isWhole;

    public ListPageReader(Consumer<ObjectNode> onItem) {
        this.onItem = onItem;
    }

    @Override
    public boolean onStart() {
        return false;
    }

    /** The parser stays open after the list's closing brace, since a line end or an empty chunk can still follow. */
    @Override
    public void onChunk(byte[] bytes) {
        try {
            JsonParser tokens = parser == null ? ServerJson.nonBlockingParser() : parser;
            parser = tokens;
            ((ByteArrayFeeder) tokens.getNonBlockingInputFeeder()).feedInput(bytes, 0, bytes.length);
            for (JsonToken token = tokens.nextToken(); token != JsonToken.NOT_AVAILABLE; token = tokens.nextToken()) {
                read(tokens, token);
            }
        } catch (IOException e) {
            throw ServerJson.unreadable(e);
        }
    }

    private void read(JsonParser tokens, JsonToken token) throws IOException {
        if (isWhole || (depth == 0 && token != JsonToken.START_OBJECT)) {
            throw new DroverException(ServerJson.NOT_KUBERNETES);
        }
        int partDepth = field.equals("items") ? 2 : field.equals("metadata") ? 1 : -1;
        if (token == JsonToken.FIELD_NAME && depth == 1) {
            field = tokens.currentName();
            hasItems |= field.equals("items");
        } else if (token == JsonToken.START_OBJECT && depth == partDepth) {
            part = BoundedTreeBuilder.ofObject();
        } else if (depth == 2 && partDepth == 2 && token != JsonToken.END_ARRAY) {
            throw new DroverException(ServerJson.NOT_KUBERNETES); // The item is not an object.
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        isWhole = depth == 0;
        BoundedTreeBuilder open = part;
        if (open != null && open.consume(tokens, token)) {
            part = null;
            JsonNode value = open.build();
            if (partDepth == 1) {
                metadata = value;
            } else {
                onItem.accept((ObjectNode) value);
            }
        }
    }

    /** The list's own metadata, once the response has ended. Throws unless the response was a complete list. */
    public JsonNode metadata() {
        if (!isWhole || !hasItems) {
            throw new DroverException(ServerJson.NOT_KUBERNETES);
        }
        return metadata;
    }
}
