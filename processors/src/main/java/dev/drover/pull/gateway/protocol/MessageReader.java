package dev.drover.pull.gateway.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxCodecs;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.WorkManifest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Parses the text of a {@link GatewayMessage}. The lines that many agents send alike are parsed and stored once.
 * Thread-safe.
 */
public final class MessageReader {

    private static final int MAX_ID_LENGTH = 64;

    private interface LineReader<T> {
        Optional<T> read(String message, int start, int end);
    }

    private final ReportLines reports = new ReportLines();

    private final Cache<String, Optional<WorkManifest>> heldManifests = Caffeine.newBuilder()
            .maximumWeight(16 << 20)
            .<String, Optional<WorkManifest>>weigher((text, manifest) -> text.length())
            .expireAfterAccess(Duration.ofMinutes(5))
            .executor(Runnable::run)
            .build();

    /** Throws a {@link DroverException} if the text is no message. */
    public GatewayMessage read(String text) {
        int end = text.indexOf('\n');
        JsonNode head = Json.tryParse(end < 0 ? text : text.substring(0, end));
        if (!head.has("type")) {
            throw new DroverException("a message has no type");
        }
        return switch (head.path("type").asText()) {
            case "hello" -> new GatewayMessage.Hello(id(head, "holder"));
            case "welcome" ->
                new GatewayMessage.Welcome(
                        id(head, "orders"), head.path("reports").asLong());
            case "held" -> new GatewayMessage.Held(items(text, this::heldOrder));
            case "resume" ->
                new GatewayMessage.Resume(id(head, "orders"), index(head), items(text, MessageReader::digest));
            case "manifests" -> new GatewayMessage.Manifests(items(text, MessageReader::manifest));
            case "orders" ->
                new GatewayMessage.Orders(
                        id(head, "id"),
                        items(text, MessageReader::order),
                        MailboxCodecs.readKeys(head.path("dropped")),
                        index(head));
            case "synced" -> new GatewayMessage.Synced();
            case "reports" -> new GatewayMessage.Reports(head.path("version").asLong(), items(text, reports::read));
            case "heartbeat" ->
                new GatewayMessage.Heartbeat(AgentHeartbeat.read(Json.object().set("metadata", head)));
            case "progress" ->
                new GatewayMessage.Progress(
                        head.path("count").asLong(), head.path("serial").asLong(), id(head, "completed"));
            default ->
                ReadMessage.read(head, end < 0 ? "" : text.substring(end + 1))
                        .<GatewayMessage>map(GatewayMessage.OfRead::new)
                        .orElseGet(GatewayMessage.Unknown::new);
        };
    }

    private static String id(JsonNode head, String field) {
        String id = head.path(field).asText();
        if (id.length() > MAX_ID_LENGTH) {
            throw new DroverException("a message's " + field + " is over " + MAX_ID_LENGTH + " characters");
        }
        return id;
    }

    private static Optional<MailboxIndex> index(JsonNode head) {
        return MailboxIndex.read(head.path("index"));
    }

    private static <T> List<T> items(String text, LineReader<T> reader) {
        List<T> items = new ArrayList<>();
        int start = text.indexOf('\n') + 1;
        while (start > 0 && start < text.length()) {
            int end = text.indexOf('\n', start);
            end = end < 0 ? text.length() : end;
            if (end > start) {
                reader.read(text, start, end).ifPresent(items::add);
            }
            start = end + 1;
        }
        return items;
    }

    private Optional<GatewayMessage.HeldOrder> heldOrder(String message, int start, int end) {
        return heldManifests
                .get(
                        message.substring(start + 1, end),
                        line -> WorkManifest.read(line)
                                .filter(manifest -> MailboxCodecs.isPossible(manifest.key())
                                        && MailboxCodecs.isPossible(manifest.source())))
                .map(manifest -> new GatewayMessage.HeldOrder(manifest, message.charAt(start) == GatewayMessage.KEPT));
    }

    private static Optional<WorkManifest> manifest(String message, int start, int end) {
        return WorkManifest.read(message.substring(start, end));
    }

    private static Optional<String> digest(String message, int start, int end) {
        return Optional.of(message.substring(start, end));
    }

    private static Optional<GatewayMessage.Order> order(String message, int start, int end) {
        return Optional.of(new GatewayMessage.Order(
                message.substring(start + 1, end), message.charAt(start) == GatewayMessage.KEPT));
    }
}
