package dev.drover.routes;

import static dev.drover.routes.support.MemoryHub.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.app.GatewayWiring;
import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiResponse;
import dev.drover.pull.agent.GatewayLink;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.format.WorkManifest;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.MessageCompressor;
import dev.drover.routes.support.LoopbackGateway;
import dev.drover.routes.support.ScriptedAgent;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketBase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.AdviceWith;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tests gateway.yaml. The scripted agent has a real link, on a loopback socket. */
class GatewayRoutesTest extends PullDeliveryTestBase {
    private static final Duration UNREACHABLE_AFTER = Duration.ofMinutes(1);
    private static final String ONLY_P =
            "spec: {clusters: {selector: {matchLabels: {name: p}}}, objects: [{namespaces: [shop]}]";

    private final GatewayWiring gateway = GatewayWiring.of(wiring, mailboxes, UNREACHABLE_AFTER);
    private final LoopbackGateway port = new LoopbackGateway(gateway.transport());
    private volatile GatewayLink link = newLink(Optional.empty());

    private GatewayLink newLink(Optional<MailboxSnapshot> stored) {
        GatewayLink fresh = new GatewayLink(
                "p", port.dialer("p"), Optional.empty(), System::nanoTime, mailboxes.cache, UNREACHABLE_AFTER);
        fresh.recordStored(stored);
        return fresh;
    }

    @Override
    protected String pullSpec() {
        return "pull: {gateway: true}";
    }

    @Override
    protected CompletableFuture<ApiResponse> write(String edge, MailboxWrite write) {
        return link.write(edge, write);
    }

    @Override
    protected String installTransport(CamelContext camel) throws Exception {
        gateway.install(camel);
        load(camel, "gateway");
        return "direct:drover-check-gateway-edge";
    }

    @Override
    public void joinThePullEdge() {
        super.joinThePullEdge();
        connect();
    }

    private void connect() {
        port.toAgents.clear();
        port.fromAgents.clear();
        link.start();
        eventually(() -> assertThat(link.canRenew()).isTrue());
        agent.renew("", List.of());
        eventually(() -> assertThat(link.syncedSince()).isPresent());
    }

    @AfterEach
    void closeThePort() {
        link.close();
        port.close();
    }

    private void deliverThirty() {
        IntStream.range(0, 30).forEach(n -> hub.put("ConfigMap/shop/c" + n, "data: {text: " + "x".repeat(4000) + "}"));
        deliver(ONLY_P + "}", 32);
        port.toAgents.clear();
        port.fromAgents.clear();
    }

    private static <T> List<T> all(List<GatewayMessage> messages, Class<T> type) {
        return messages.stream().filter(type::isInstance).map(type::cast).toList();
    }

    private List<ObjectKey> sentObjects() {
        return all(port.toAgents, GatewayMessage.Manifests.class).stream()
                .flatMap(message -> message.manifests().stream())
                .map(WorkManifest::key)
                .toList();
    }

    private List<ObjectKey> reportedObjects() {
        return all(port.fromAgents, GatewayMessage.Reports.class).stream()
                .flatMap(message -> message.statuses().stream())
                .map(AgentCopyStatus::key)
                .toList();
    }

    private void expectApplied(int copies) {
        eventually(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(copies));
    }

    /** Drops all that Drover knows of the edge, as a restart does. */
    private void forgetTheEdge() {
        link.stop();
        gateway.transport().forget("p");
        wiring.edgeStates.forget("p");
        wiring.copies.on("p", (key, copy) -> true).toList().forEach(wiring.copies::recordGone);
    }

    @Test
    void anEditSendsOneObjectAndIsAnsweredByOneReport() {
        deliverThirty();
        hub.put(SETTINGS, "data: {colour: blue}");
        expectApplied(31);
        withAgent(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(32));
        assertThat(sentObjects()).containsExactly(key(SETTINGS));
        assertThat(reportedObjects()).containsExactly(key(SETTINGS));
        assertThat(all(port.toAgents, GatewayMessage.Orders.class))
                .singleElement()
                .satisfies(orders -> assertThat(orders.changed()).hasSize(1));
    }

    @Test
    void aNewConnectionCarriesOnlyWhatChangedMeanwhile() {
        deliverThirty();
        link.stop();
        hub.put(SETTINGS, "data: {colour: blue}");
        expectApplied(31);
        connect();
        assertThat(storedManifests()).contains("blue");
        assertThat(sentObjects()).containsExactly(key(SETTINGS));
        assertThat(all(port.fromAgents, GatewayMessage.Held.class)).isEmpty();
        assertThat(reportedObjects()).isEmpty();
    }

    @Test
    void ordersThatWereLostOnTheWayAreSentAgain() {
        deliverThirty();
        port.losesMessages = true;
        hub.put(SETTINGS, "data: {colour: blue}");
        eventually(() -> assertThat(all(port.lost, GatewayMessage.Orders.class)).isNotEmpty());
        link.stop();
        port.losesMessages = false;
        connect();
        assertThat(storedManifests()).contains("blue");
        assertThat(sentObjects()).containsExactly(key(SETTINGS));
    }

    @Test
    void aDroverThatKnowsNothingSendsNoCopyAndNoOrder() {
        deliverThirty();
        forgetTheEdge();
        connect();
        withAgent(() -> assertThat(wiring.copies.on(
                        "p", (key, copy) -> copy.delivery().lastInSync() != null && copy.observed() != null))
                .hasSize(32));
        assertThat(all(port.fromAgents, GatewayMessage.Held.class))
                .flatMap(GatewayMessage.Held::orders)
                .hasSize(32)
                .allMatch(order -> !order.manifest().toText().contains("xxxx"));
        assertThat(port.toAgents).containsExactly(new GatewayMessage.Welcome("", 0), new GatewayMessage.Synced());
    }

    @Test
    void aHeldChangeStaysHeldThroughARestartAndAnAgentThatLosesItsCacheGetsNoEmptyObject() {
        deliverThirty();
        hub.edit(POLICY, ONLY_P + ", suspend: true}");
        eventually(() -> assertThat(snapshot().kept()).contains(key(SETTINGS)));
        hub.put(SETTINGS, "data: {colour: blue}");
        expectProblem(POLICY, "suspended");
        forgetTheEdge();
        connect();
        withAgent(() -> assertThat(wiring.copies.observed(new CopyKey("p", key(SETTINGS))))
                .isPresent());
        assertThat(storedManifests()).contains("red").doesNotContain("blue");
        assertThat(snapshot().kept()).contains(key(SETTINGS));

        link.close();
        link = newLink(Optional.empty());
        connect();
        eventually(() -> assertThat(sentObjects()).contains(key("ConfigMap/shop/c7")));
        assertThat(sentObjects()).doesNotContain(key(SETTINGS));

        hub.edit(POLICY, ONLY_P + "}");
        withAgent(() -> {
            assertThat(storedManifests()).contains("blue");
            assertThat(snapshot().kept()).isEmpty();
        });
    }

    @Test
    void anAgentThatRestartsWithItsCacheIsSentNothing() {
        deliverThirty();
        MailboxSnapshot stored = snapshot();
        link.close();
        link = newLink(Optional.of(stored));
        connect();
        assertThat(snapshot().id()).isEqualTo(stored.id());
        assertThat(snapshot().manifests()).hasSize(32);
        assertThat(sentObjects()).isEmpty();
    }

    @Test
    void aSuspendedEdgeHasEveryCopyKeptAndThenNone() {
        deliverThirty();
        hub.edit(PULL, "{metadata: {labels: {name: p}}, spec: {pull: {gateway: true}, suspend: true}}");
        eventually(() -> assertThat(snapshot().kept()).hasSize(32));
        hub.edit(PULL, "{metadata: {labels: {name: p}}, spec: {pull: {gateway: true}}}");
        eventually(() -> assertThat(snapshot().kept()).isEmpty());
        assertThat(sentObjects()).isEmpty();
    }

    /** At fleet size, an exchange for each copy would outlast the permits, and keep the status stale for minutes. */
    @Test
    void aMistakeAndItsReleaseTakeNoExchangeForACopyInTheNamespace() throws Exception {
        deliverThirty();
        Set<ObjectKey> exchanged = ConcurrentHashMap.newKeySet();
        AdviceWith.adviceWith(
                context,
                "drover-deliver-by-gateway",
                false,
                route -> route.weaveAddFirst()
                        .process(
                                exchange -> exchanged.add(Headers.copy(exchange).object())));
        hub.delete(POLICY);
        withAgent(() -> assertThat(is("WithdrawalHeld")).isTrue());
        eventually(() -> assertThat(snapshot().kept()).hasSize(31));
        ledger.release();
        withAgent(() -> assertThat(wiring.copies.count("p")).isZero());
        assertThat(agent.copies()).isEmpty();
        assertThat(exchanged).containsExactly(key(SHOP));
    }

    @Test
    void noOrderIsSentBeforeTheCounterHasRisen() {
        deliverThirty();
        ledger.refusesWrites = true;
        hub.put(SETTINGS, "data: {colour: blue}");
        expectProblem(POLICY, "the hub's ledger cannot be written");
        assertThat(port.toAgents).isEmpty();
        ledger.refusesWrites = false;
        withAgent(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(32));
    }

    @Test
    void silenceMakesTheEdgeUnreachableAndEndsItsConnection() {
        deliverThirty();
        eventually(() -> {
            skipped.addAndGet(UNREACHABLE_AFTER.toNanos()); // The agent's last ping may still be on its way.
            assertThat(wiring.edgeStates.get("p").health().message()).contains("not connected");
        });
        eventually(() -> assertThat(is("Ready")).isFalse());
        eventually(() -> assertThat(link.isRunning()).isFalse());
    }

    @Test
    void afterAStartAnEdgeThatWasReadyHasTwoMinutes() {
        deliverThirty();
        eventually(() -> assertThat(is("Ready")).isTrue());
        forgetTheEdge();
        skipped.addAndGet(Duration.ofSeconds(80).toNanos());
        gateway.health().recordHealth("p");
        assertThat(wiring.edgeStates.get("p").health().state()).isEqualTo(EdgeHealth.State.UNHEARD);
        skipped.addAndGet(Duration.ofSeconds(41).toNanos());
        eventually(() -> assertThat(is("Ready")).isFalse());
    }

    @Test
    void twoAgentsThatTakeTurnsAreNamed() {
        deliverThirty();
        GatewayLink first = link;
        link = newLink(Optional.empty());
        connect();
        eventually(() -> assertThat(first.isRunning()).isFalse());
        link = first;
        connect();
        eventually(
                () -> assertThat(wiring.edgeStates.get("p").health().reason()).isEqualTo("TwoAgents"));
    }

    @Test
    void aReportOnACopyThatTheAgentWasNotGivenIsIgnored() {
        deliverThirty();
        WebSocketBase socket = port.dialer("p").dial().join();
        CompletableFuture<Void> closed = new CompletableFuture<>();
        socket.closeHandler(closed::complete);
        ObjectKey other = key("Secret/other/key");
        GatewayMessage.Heartbeat heartbeat = new GatewayMessage.Heartbeat(new AgentHeartbeat(
                new AgentHeartbeat.Identity("9.9", "v1", "hub-1", "its-uid", "", true),
                EdgeHealth.READY,
                0,
                0,
                false,
                Map.of(),
                AgentHeartbeat.Inventory.NONE));
        AgentCopyStatus forged =
                new AgentCopyStatus(other, "d", true, null, ScriptedAgent.observed(other, Json.object()), null, "");
        // The second greeting is out of order, so the end of the connection shows that the report has been read.
        Stream.of(
                        new GatewayMessage.Hello("h"),
                        heartbeat,
                        new GatewayMessage.Resume(snapshot().id(), Optional.empty(), List.of()),
                        new GatewayMessage.Reports(1, List.of(forged)),
                        new GatewayMessage.Hello("h"))
                .map(message -> new MessageCompressor().compress(message.toText()))
                .forEach(bytes -> socket.writeBinaryMessage(
                        Buffer.buffer().appendInt(bytes.length).appendBytes(bytes)));
        eventually(() -> assertThat(closed).isDone());
        assertThat(wiring.copies.get(new CopyKey("p", other))).isEmpty();
    }
}
