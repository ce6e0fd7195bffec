package dev.drover.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.DroverException;
import dev.drover.model.Json;
import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a watch, which has one event on each line. It holds no buffer between events, since most watches are idle. */
final class EventReader implements Transfer.Reader {
    static final int LONGEST = 64 << 20;

    private final Runnable onOpen;
    private final Consumer<JsonNode> onEvent;
    private @Nullable ByteArrayOutputStream begun;

    EventReader(Runnable onOpen, Consumer<JsonNode> onEvent) {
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
        int from = 0;
        for (int at = 0; at < bytes.length; at++) {
            if (bytes[at] == '\n') {
                endLine(bytes, from, at - from);
                from = at + 1;
            }
        }
        if (from < bytes.length) {
            keep(bytes, from, bytes.length - from);
        }
    }

    private void endLine(byte[] bytes, int from, int length) {
        JsonNode event;
        if (begun == null) {
            event = Json.parse(bytes, from, length);
        } else {
            byte[] line = keep(bytes, from, length).toByteArray();
            begun = null;
            event = Json.parse(line, 0, line.length);
        }
        if (!event.isMissingNode()) {
            onEvent.accept(event);
        }
    }

    private ByteArrayOutputStream keep(byte[] bytes, int from, int length) {
        ByteArrayOutputStream line = begun == null ? new ByteArrayOutputStream(2 * length) : begun;
        if (length > LONGEST - line.size()) {
            throw new DroverException("an event of the watch is larger than 64 MiB");
        }
        line.write(bytes, from, length);
        begun = line;
        return line;
    }
}
