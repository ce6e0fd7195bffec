package dev.drover.pull.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.MessageCompressor;
import dev.drover.pull.gateway.protocol.MessageReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the running Drover knows of one gateway edge, for {@code drover plan}: the edge's health, and the messages that
 * its agent would send to a Drover that knew nothing. Unlike an agent's, these orders have their objects.
 */
record EdgeSnapshot(EdgeHealth health, List<GatewayMessage> messages) {

    /** Ends each part. JSON has this character only in an escaped form. */
    private static final String SEPARATOR = "\f";

    private static final int MAX_BYTES = 1 << 30;

    /** The caller holds the edge's lock. */
    static EdgeSnapshot of(GatewayEdge edge, EdgeHealth health) {
        AgentHeartbeat heartbeat = edge.importer.heartbeat();
        if (heartbeat == null || !edge.desired.isLoaded) {
            return new EdgeSnapshot(health, List.of());
        }
        List<GatewayMessage.HeldOrder> orders = new ArrayList<>();
        List<AgentCopyStatus> statuses = new ArrayList<>();
        for (ObjectKey key : edge.sent.allKeys()) {
            MailboxEntry entry = edge.sent.of(key);
            if (entry.manifest() != null) {
                orders.add(new GatewayMessage.HeldOrder(entry.manifest(), entry.isKept() || edge.sent.isSuspended()));
                Optional.ofNullable(edge.desired.status(key)).ifPresent(statuses::add);
            }
        }
        return new EdgeSnapshot(
                health,
                List.of(
                        new GatewayMessage.Heartbeat(heartbeat),
                        new GatewayMessage.Held(orders),
                        new GatewayMessage.Resume(edge.sent.id(), edge.sent.index(), List.of()),
                        new GatewayMessage.Reports(0, statuses)));
    }

    byte[] toBytes(MessageCompressor compressor) {
        ObjectNode head = Json.object()
                .put("state", health.state().name())
                .put("reason", health.reason())
                .put("message", health.message());
        Stream<String> parts =
                Stream.concat(Stream.of(Json.write(head)), messages.stream().map(GatewayMessage::toText));
        return compressor.compress(parts.collect(Collectors.joining(SEPARATOR)));
    }

    /** An edge that is not Ready counts as down, since a preview cannot wait for it. */
    static EdgeSnapshot read(byte[] bytes, MessageCompressor compressor, MessageReader reader) {
        List<String> parts = List.of(compressor.decompress(bytes, MAX_BYTES).split(SEPARATOR, -1));
        JsonNode head = Json.tryParse(parts.get(0));
        EdgeHealth health = EdgeHealth.READY;
        if (head.path("state").asText().equals(EdgeHealth.State.UNHEARD.name())) {
            health = new EdgeHealth(
                    EdgeHealth.State.DOWN,
                    ProblemReason.UNREACHABLE.text(),
                    "its agent has yet to report to the gateway");
        } else if (!head.path("state").asText().equals(EdgeHealth.State.READY.name())) {
            health = new EdgeHealth(EdgeHealth.State.DOWN, Json.text(head, "reason"), Json.text(head, "message"));
        }
        return new EdgeSnapshot(health, parts.stream().skip(1).map(reader::read).toList());
    }

    void loadInto(AgentMessageImporter importer) {
        for (GatewayMessage message : messages) {
            if (message instanceof GatewayMessage.Heartbeat heartbeat) {
                importer.importHeartbeat(heartbeat.heartbeat());
            } else if (message instanceof GatewayMessage.Held held) {
                importer.importHeld(held);
            } else if (message instanceof GatewayMessage.Resume resume) {
                importer.importResume(resume);
            } else if (message instanceof GatewayMessage.Reports reports) {
                importer.importReports(reports);
            }
        }
        importer.assumeListed();
        importer.finish();
    }
}
