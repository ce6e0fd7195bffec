package dev.drover.pull.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.GoldenFiles;
import dev.drover.core.Json;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.MessageReader;
import dev.drover.pull.gateway.protocol.ReadMessage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Agents and gateways of different versions talk to each other, so the text of each message is fixed. */
class GatewayMessageGoldenTest {
    private static final MailboxIndex INDEX = GoldenMailbox.snapshot().index().with(List.of());
    private static final WorkManifest FIRST = GoldenMailbox.MANIFESTS.get(0);
    private static final List<AgentCopyStatus> STATUSES = List.copyOf(new TreeMap<>(GoldenMailbox.STATUSES).values());

    private static final List<GatewayMessage> MESSAGES = List.of(
            new GatewayMessage.Hello("holder"),
            new GatewayMessage.Welcome("orders-1", 7),
            new GatewayMessage.Held(List.of(new GatewayMessage.HeldOrder(FIRST.header(), true))),
            new GatewayMessage.Resume("orders-0", Optional.of(INDEX), List.of(FIRST.digest())),
            new GatewayMessage.Manifests(GoldenMailbox.MANIFESTS),
            new GatewayMessage.Orders(
                    "orders-2",
                    List.of(new GatewayMessage.Order(FIRST.digest(), false), new GatewayMessage.Order("other", true)),
                    List.of(FIRST.key()),
                    Optional.of(INDEX)),
            new GatewayMessage.Synced(),
            new GatewayMessage.Reports(8, STATUSES),
            new GatewayMessage.Heartbeat(GoldenMailbox.HEARTBEAT),
            new GatewayMessage.Progress(5, 6, "orders-2"));

    private final MessageReader reader = new MessageReader();

    @Test
    void eachMessageIsWrittenAndReadAsInTheFile() {
        ObjectNode written = Json.object();
        for (GatewayMessage message : MESSAGES) {
            message.toText().lines().forEach(written.putArray(message.getClass().getSimpleName())::add);
            assertThat(reader.read(message.toText())).isEqualTo(message);
        }
        GoldenFiles.assertMatches("gateway-messages", written);
    }

    @Test
    void eachMessageOfAReadIsWrittenAndReadAsInItsFile() {
        ObjectNode written = Json.object();
        for (ReadMessage message : List.of(
                new ReadMessage.Offer(true),
                new ReadMessage.Request(1, "/api", "*/*", Duration.ofSeconds(3)),
                new ReadMessage.Start(1, "text/plain"),
                ReadMessage.Data.of(1, new byte[] {'a', '\n', -1}, 0, 3),
                new ReadMessage.Acknowledgement(1),
                new ReadMessage.End(1, 404, "{}"),
                new ReadMessage.Cancel(1))) {
            written.put(message.getClass().getSimpleName(), message.toText());
            assertThat(reader.read(message.toText())).isEqualTo(new GatewayMessage.OfRead(message));
        }
        GoldenFiles.assertMatches("read-messages", written);
    }

    @Test
    void aHeaderKeepsAllButTheContent() {
        for (WorkManifest manifest : GoldenMailbox.MANIFESTS) {
            WorkManifest header = WorkManifest.read(manifest.header().toText()).orElseThrow();
            assertThat(header.isHeader()).isTrue();
            assertThat(header.put().with(manifest.put().body())).isEqualTo(manifest.put());
            assertThat(List.of(header.key(), header.source(), header.hub(), header.digest()))
                    .containsExactly(manifest.key(), manifest.source(), manifest.hub(), manifest.digest());
            assertThat(header.put().body().tree().fieldNames())
                    .toIterable()
                    .containsOnly("apiVersion", "kind", "metadata");
        }
    }

    @Test
    void reportsThatDifferOnlyInTheirTimesShareTheRest() {
        AgentCopyStatus status = STATUSES.stream()
                .filter(each -> each.observed() != null)
                .findFirst()
                .orElseThrow();
        String text = new GatewayMessage.Reports(1, List.of(status.withTimes(1, 2), status.withTimes(3, 4))).toText();
        List<AgentCopyStatus> read = ((GatewayMessage.Reports) reader.read(text)).statuses();
        assertThat(read.get(1).observed().statusTime()).isEqualTo(4);
        assertThat(read.get(1).observed().provenance().count()).isEqualTo(3);
        assertThat(read.get(1).observed().statusDigest())
                .isSameAs(read.get(0).observed().statusDigest());
    }

    @Test
    void aLaterVersionsMessageIsIgnoredAndDamageIsNamed() {
        assertThat(reader.read("{\"type\":\"later\"}\nline")).isEqualTo(new GatewayMessage.Unknown());
        assertThat(reader.read("{\"type\":\"reports\"}\n0 0 {\"object\":\"ConfigMap/shop/..\"}\n0 0 x"))
                .isEqualTo(new GatewayMessage.Reports(0, List.of()));
        assertThatThrownBy(() -> reader.read("[]")).hasMessage("a message has no type");
        assertThatThrownBy(() -> reader.read("{\"type\":\"reports\"}\nx y {}")).hasMessageContaining("no number");
        assertThatThrownBy(() -> reader.read("{\"type\":\"reports\"}\n1\n2 3 {}"))
                .hasMessageContaining("lacks");
    }
}
