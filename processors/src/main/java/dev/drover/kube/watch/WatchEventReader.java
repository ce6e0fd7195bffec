package dev.drover.kube.watch;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.DroverException;
import dev.drover.kube.BoundedTreeBuilder;
import dev.drover.kube.ServerJson;
import dev.drover.kube.http.HttpCall;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Parses a watch stream, one event a line, on its event loop. Between events it holds no buffer, as most are idle. */
public final class WatchEventReader implements HttpCall.Reader {
    /** An event whose line has yet to end. */
    private static final class PartialEvent {
        final JsonParser tokens;
        final BoundedTreeBuilder tree = BoundedTreeBuilder.ofEvent();
        long length;
        boolean isWhole;

        PartialEvent(JsonParser tokens) {
            this.tokens = tokens;
        }
    }

    private final Runnable onOpen;
    private final Consumer<JsonNode> onEvent;
    private @Nullable PartialEvent partial;

    public WatchEventReader(Runnable onOpen, Consumer<JsonNode> onEvent) {
        this.onOpen = onOpen;
        this.onEvent = onEvent;
    }

    @Override
    public boolean onStart() {
        onOpen.run();
        return true;
    }

    @Override
    public void onChunk(byte[] bytes) {
        try {
            int from = 0;
            for (int at = 0; at < bytes.length; at++) {
                if (bytes[at] == '\n') {
                    endLine(bytes, from, at);
                    from = at + 1;
                }
            }
            if (from < bytes.length) {
                feed(bytes, from, bytes.length);
            }
        } catch (IOException e) {
            throw ServerJson.unreadable(e);
        }
    }

    /** Uses the faster, blocking parser for a line that arrives in one piece, as most do. */
    private void endLine(byte[] bytes, int from, int to) throws IOException {
        PartialEvent event;
        if (partial == null) {
            event = new PartialEvent(ServerJson.parser(bytes, from, to - from));
            event.isWhole = event.tree.consumeAll(event.tokens);
        } else {
            event = feed(bytes, from, to);
            partial = null;
        }
        event.tokens.close();
        if (event.isWhole) {
            onEvent.accept(event.tree.build());
        } else if (event.tree.hasBegun()) {
            throw new DroverException(ServerJson.NOT_KUBERNETES);
        }
    }

    private PartialEvent feed(byte[] bytes, int from, int to) throws IOException {
        PartialEvent event = partial == null ? new PartialEvent(ServerJson.nonBlockingParser()) : partial;
        partial = event;
        event.length += to - from;
        if (event.length > HttpCall.MAX_RESPONSE_BYTES) {
            throw new DroverException("an event of the watch is larger than 1 GiB");
        }
        if (!event.isWhole) {
            ((ByteArrayFeeder) event.tokens.getNonBlockingInputFeeder()).feedInput(bytes, from, to);
            event.isWhole = event.tree.consumeAll(event.tokens);
        }
        return event;
    }
}
