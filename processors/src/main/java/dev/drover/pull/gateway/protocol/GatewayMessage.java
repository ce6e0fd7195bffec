package dev.drover.pull.gateway.protocol;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxCodecs;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.WorkManifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A message between the gateway and an agent. As text it is a line of JSON that names its type, and then one line for
 * each item. A peer ignores a type or a field that it does not know.
 *
 * <p>A connection starts with {@link Hello} and {@link Welcome}. The agent then says what it has, as far as the gateway
 * lacks that: {@link Held}, {@link Resume}, {@link Reports} and {@link Heartbeat}. The gateway answers with what the
 * agent lacks, and with {@link Synced}. From then on, each side sends only what has changed.
 */
public sealed interface GatewayMessage {

    String toText();

    /** The agent's first message. The holder is new with each start of the agent. */
    record Hello(String holder) implements GatewayMessage {
        @Override
        public String toText() {
            return Json.write(head("hello").put("holder", holder));
        }
    }

    /**
     * What the gateway has from this agent.
     *
     * @param orders the id of the orders that the gateway takes the agent to hold; empty if it knows of none
     * @param reports the version up to which the gateway has this holder's reports; 0 if it has none
     */
    record Welcome(String orders, long reports) implements GatewayMessage {
        @Override
        public String toText() {
            return Json.write(head("welcome").put("orders", orders).put("reports", reports));
        }
    }

    /** One manifest that an agent holds, and whether the agent must leave the copy as it is. */
    record HeldOrder(WorkManifest manifest, boolean isKept) {
        String toLine() {
            return (isKept ? KEPT : APPLIED) + manifest.toText();
        }
    }

    /** Some of the orders that the agent holds, without their objects. It sends them if the gateway's id is another. */
    record Held(List<HeldOrder> orders) implements GatewayMessage {
        public static List<Held> of(List<HeldOrder> all) {
            return batches(all, order -> order.toLine().length(), Held::new);
        }

        @Override
        public String toText() {
            return lines(head("held"), orders.stream().map(HeldOrder::toLine));
        }
    }

    /**
     * Ends what the agent says of its orders.
     *
     * @param index sent only after a {@link Welcome} with another id, and only if the agent has one
     * @param staged the digests of manifests that have arrived, and that no orders name yet
     */
    record Resume(String orders, Optional<MailboxIndex> index, List<String> staged) implements GatewayMessage {
        @Override
        public String toText() {
            ObjectNode head = head("resume").put("orders", orders);
            index.ifPresent(known -> head.set("index", known.spec()));
            return lines(head, staged.stream());
        }
    }

    /** Manifests that the next {@link Orders} will name. They change nothing until then. */
    record Manifests(List<WorkManifest> manifests) implements GatewayMessage {
        @Override
        public String toText() {
            return lines(head("manifests"), manifests.stream().map(WorkManifest::toText));
        }
    }

    /** Names a manifest that the agent has by its digest, and says whether the agent must leave the copy as it is. */
    record Order(String digest, boolean isKept) {}

    /**
     * Takes the agent's orders to their next state, in one step.
     *
     * @param id new with each state
     * @param dropped the copies that no longer have a manifest. Only the index withdraws a copy
     * @param index lists no ManifestWork. Empty if it is in a format that this version does not know
     */
    record Orders(String id, List<Order> changed, List<ObjectKey> dropped, Optional<MailboxIndex> index)
            implements GatewayMessage {
        @Override
        public String toText() {
            ObjectNode head = head("orders").put("id", id);
            index.ifPresent(known -> head.set("index", known.spec()));
            if (!dropped.isEmpty()) {
                head.set("dropped", MailboxCodecs.writeKeys(dropped));
            }
            return lines(head, changed.stream().map(order -> (order.isKept() ? KEPT : APPLIED) + order.digest()));
        }
    }

    /** The agent's orders are now those that the gateway means it to have, apart from objects still on their way. */
    record Synced() implements GatewayMessage {
        @Override
        public String toText() {
            return Json.write(head("synced"));
        }
    }

    /** With these reports, the gateway has all of the agent's up to a version. 0 claims nothing. */
    record Reports(long version, List<AgentCopyStatus> statuses) implements GatewayMessage {
        /** Only the last message has the version. */
        public static List<Reports> of(long version, List<AgentCopyStatus> all) {
            List<Reports> parts = batches(all, AgentCopyStatus::size, some -> new Reports(0, some));
            if (!parts.isEmpty()) {
                parts.add(new Reports(version, parts.remove(parts.size() - 1).statuses()));
            }
            return parts;
        }

        @Override
        public String toText() {
            return lines(
                    head("reports").put("version", version), statuses.stream().map(ReportLines::write));
        }
    }

    /** All that an agent reports beside its copies. It is sent when it changes. */
    record Heartbeat(AgentHeartbeat heartbeat) implements GatewayMessage {
        @Override
        public String toText() {
            return Json.write(head("heartbeat").set("annotations", heartbeat.annotations()));
        }
    }

    /** Takes the place of a {@link Heartbeat} that differs from the last only in these fields. */
    record Progress(long count, long serial, String completed) implements GatewayMessage {
        @Override
        public String toText() {
            return Json.write(
                    head("progress").put("count", count).put("serial", serial).put("completed", completed));
        }
    }

    /** A step of a read from the edge's API server. Reads run beside the orders and reports, and change neither. */
    record OfRead(ReadMessage message) implements GatewayMessage {
        @Override
        public String toText() {
            return message.toText();
        }
    }

    /** A message of a later version. */
    record Unknown() implements GatewayMessage {
        @Override
        public String toText() {
            return Json.write(head(""));
        }
    }

    /** Starts the line of a copy that the agent must leave as it is. */
    char KEPT = '=';

    /** Starts the line of a copy that the agent is to apply. */
    char APPLIED = '+';

    static ObjectNode head(String type) {
        return Json.object().put("type", type);
    }

    private static String lines(ObjectNode head, Stream<String> items) {
        return Stream.concat(Stream.of(Json.write(head)), items).collect(Collectors.joining("\n"));
    }

    private static <T, M> List<M> batches(List<T> items, ToIntFunction<T> size, Function<List<T>, M> message) {
        List<M> messages = new ArrayList<>();
        int from = 0;
        int chars = 0;
        for (int end = 1; end <= items.size(); end++) {
            chars += size.applyAsInt(items.get(end - 1));
            if (chars >= ProtocolLimits.BATCH_CHARS || end == items.size()) {
                messages.add(message.apply(List.copyOf(items.subList(from, end))));
                from = end;
                chars = 0;
            }
        }
        return messages;
    }
}
