package dev.drover.kube;

import static com.fasterxml.jackson.core.filter.TokenFilter.Inclusion.ONLY_INCLUDE_ALL;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import java.io.IOException;

/**
 * Creates the JSON parsers for API server responses. Their limits are far above anything that a server stores, and only
 * keep a broken server from exhausting the heap. {@link BoundedTreeBuilder} applies the limits of one object.
 */
public final class ServerJson {
    public static final String NOT_KUBERNETES = "the answer is not a Kubernetes API server's";

    /** Kubernetes refuses JSON that nests more than 10,000 deep. */
    private static final int MAX_DEPTH = 100_000;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxNameLength(Json.MAX_TEXT_LENGTH)
                    .maxStringLength(Json.MAX_TEXT_LENGTH)
                    .maxNumberLength(Json.MAX_TEXT_LENGTH)
                    .build())
            .build();

    private ServerJson() {}

    public static JsonParser parser(byte[] bytes, int from, int length) throws IOException {
        return FACTORY.createParser(bytes, from, length);
    }

    /** A non-blocking parser, which is fed its bytes as they arrive. */
    public static JsonParser nonBlockingParser() throws IOException {
        return FACTORY.createNonBlockingByteArrayParser();
    }

    /** A missing node if the text is not JSON. */
    static JsonNode tryParse(String text) {
        try (JsonParser tokens = FACTORY.createParser(text)) {
            BoundedTreeBuilder tree = BoundedTreeBuilder.ofResponse();
            return tree.consumeAll(tokens) ? tree.build() : MissingNode.getInstance();
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }

    /** The scalar at a pointer as text, with no more of the JSON read than leads up to it. Empty if there is none. */
    public static String textAt(String text, JsonPointer pointer) {
        TokenFilter filter = new JsonPointerBasedFilter(pointer);
        try (JsonParser tokens =
                new FilteringParserDelegate(FACTORY.createParser(text), filter, ONLY_INCLUDE_ALL, false)) {
            JsonToken token = tokens.nextToken();
            return token != null && token.isScalarValue() ? tokens.getText() : "";
        } catch (IOException notJson) {
            return "";
        }
    }

    /** Omits Jackson's message, since it can quote a Secret. */
    public static DroverException unreadable(IOException failure) {
        String tooLarge = "the answer has a value that is larger than 64 MiB or nested more than 100,000 levels deep";
        return new DroverException(failure instanceof StreamConstraintsException ? tooLarge : NOT_KUBERNETES);
    }
}
