package dev.drover.kube.watch;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.DroverException;
import dev.drover.kube.http.BoundedTreeBuilder;
import dev.drover.kube.http.HttpCall;
import dev.drover.kube.http.ServerJson;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a watch, which has one event on each line. It holds no buffer between events, since most watches are idle. */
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
    private @Nullable PartialEvent begun;

    public WatchEventReader(Runnable onOpen, Consumer<JsonNode> onEvent) {
        this.onOpen = onOpen;
        this.onEvent = onEvent;
    }

    @Override
    public boolean begin() {
        onOpen.run();
        return true;
    }

    @Override
    public void take(byte[] bytes) {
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

    /** Most lines arrive in one piece, and the blocking parser is the faster. */
    private void endLine(byte[] bytes, int from, int to) throws IOException {
        PartialEvent event;
        if (begun == null) {
            event = new PartialEvent(ServerJson.parser(bytes, from, to - from));
            event.isWhole = event.tree.takeAll(event.tokens);
        } else {
            event = feed(bytes, from, to);
            begun = null;
        }
        event.tokens.close();
        if (event.isWhole) {
            onEvent.accept(event.tree.build());
        } else if (event.tree.hasBegun()) {
            throw new DroverException(ServerJson.NOT_KUBERNETES);
        }
    }

    private PartialEvent feed(byte[] bytes, int from, int to) throws IOException {
        PartialEvent event = begun == null ? new PartialEvent(ServerJson.feedable()) : begun;
        begun = event;
        event.length += to - from;
        if (event.length > HttpCall.LARGEST) {
            throw new DroverException("an event of the watch is larger than 1 GiB");
        }
        if (!event.isWhole) {
            ((ByteArrayFeeder) event.tokens.getNonBlockingInputFeeder()).feedInput(bytes, from, to);
            event.isWhole = event.tree.takeAll(event.tokens);
        }
        return event;
    }
}
