package dev.drover.pull.gateway.protocol;

import static dev.drover.pull.gateway.protocol.GatewayMessage.head;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.time.Duration;
import java.util.Optional;

/**
 * A message of a GET that the gateway has an agent send to its edge's API server. The gateway numbers each
 * {@link Request}. A response with the status 200 comes as a {@link Start}, any number of {@link Data} and an
 * {@link End}. Any other comes as an {@link End} alone.
 */
public sealed interface ReadMessage {
    String toText();

    /** A message about one request. */
    sealed interface OfStream extends ReadMessage {
        long stream();
    }

    /** Says whether the agent takes requests. It comes before the agent's hello, and an older agent sends none. */
    record Offer(boolean isServing) implements ReadMessage {
        public static final String REFUSAL = "its agent runs with --no-proxy, and lets the hub read nothing";

        @Override
        public String toText() {
            return Json.write(head("reads").put("serving", isServing));
        }
    }

    /** The path has its query. The timeout limits the wait for the response's status. */
    record Request(long stream, String path, String accept, Duration timeout) implements OfStream {
        @Override
        public String toText() {
            ObjectNode head = head("read").put("stream", stream).put("path", path);
            return Json.write(head.put("accept", accept).put("timeoutMillis", timeout.toMillis()));
        }
    }

    record Start(long stream, String contentType) implements OfStream {
        @Override
        public String toText() {
            return Json.write(head("read-start").put("stream", stream).put("contentType", contentType));
        }
    }

    /** A part of the response's body, with one character for each byte. */
    record Data(long stream, String characters) implements OfStream {
        public static Data of(long stream, byte[] bytes, int from, int length) {
            return new Data(stream, new String(bytes, from, length, ISO_8859_1));
        }

        public byte[] bytes() {
            return characters.getBytes(ISO_8859_1);
        }

        @Override
        public String toText() {
            return Json.write(head("read-data").put("stream", stream)) + "\n" + characters;
        }
    }

    /** The gateway has passed on the oldest {@link Data} that it had not acknowledged. */
    record Acknowledgement(long stream) implements OfStream {
        @Override
        public String toText() {
            return Json.write(head("read-ack").put("stream", stream));
        }
    }

    /**
     * The response's status and, unless that is 200, its body. The code 0 says that the edge did not answer in full.
     */
    record End(long stream, int code, String body) implements OfStream {
        @Override
        public String toText() {
            return Json.write(head("read-end").put("stream", stream).put("code", code)) + "\n" + body;
        }
    }

    /** The gateway wants no more of the response. */
    record Cancel(long stream) implements OfStream {
        @Override
        public String toText() {
            return Json.write(head("read-cancel").put("stream", stream));
        }
    }

    /** Empty for a message of another type. */
    static Optional<ReadMessage> read(JsonNode head, String body) {
        long stream = head.path("stream").asLong();
        return Optional.ofNullable(
                switch (Json.text(head, "type")) {
                    case "reads" -> new Offer(head.path("serving").asBoolean());
                    case "read" ->
                        new Request(
                                stream,
                                Json.text(head, "path"),
                                Json.text(head, "accept"),
                                Duration.ofMillis(head.path("timeoutMillis").asInt()));
                    case "read-start" -> new Start(stream, Json.text(head, "contentType"));
                    case "read-data" -> new Data(stream, body);
                    case "read-ack" -> new Acknowledgement(stream);
                    case "read-end" -> new End(stream, head.path("code").asInt(), body);
                    case "read-cancel" -> new Cancel(stream);
                    default -> null;
                });
    }
}
