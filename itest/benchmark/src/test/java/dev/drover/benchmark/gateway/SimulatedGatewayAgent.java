package dev.drover.benchmark.gateway;

import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.pull.agent.ReadResponder;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.WorkManifest;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.MessageChannel;
import dev.drover.pull.gateway.protocol.ProtocolLimits;
import dev.drover.pull.gateway.protocol.ReadMessage;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketConnectOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Simulates an agent behind the gateway, with a TLS connection and a token of its own. It has no edge. It reports a
 * copy as applied as soon as it is ordered, and a new Deployment as ready a second later. It pings and dials again as a
 * real agent does. Only its event loop uses it.
 */
final class SimulatedGatewayAgent implements MessageChannel.Listener {
    private static final Duration RENEWAL = Duration.ofSeconds(5);
    private static final Duration MAX_SILENCE = RENEWAL.multipliedBy(5).dividedBy(2);
    private static final long POD_START_MILLIS = 1000;
    private static final AgentHeartbeat.ServedKind SERVED =
            new AgentHeartbeat.ServedKind(List.of("v1"), false, "", null);

    private static final EdgeHealth STARTING =
            new EdgeHealth(EdgeHealth.State.UNHEARD, "Unreachable", "its agent is starting");

    private record Copy(WorkManifest manifest, String report, long version) {}

    private final AgentFleet fleet;
    private final WebSocketConnectOptions address;
    private final String holder = UUID.randomUUID().toString();
    private final Map<ObjectKey, Copy> copies = new LinkedHashMap<>();
    private Map<String, WorkManifest> staged = new HashMap<>();
    private final Map<Kind, AgentHeartbeat.ServedKind> kinds = new HashMap<>();
    private String id = "";
    private Optional<MailboxIndex> index = Optional.empty();
    private long version;
    private int failures;
    private @Nullable MessageChannel channel;
    private @Nullable ReadResponder reads;
    private @Nullable AgentHeartbeat lastHeartbeat;
    private boolean isSynced;

    SimulatedGatewayAgent(AgentFleet fleet, WebSocketConnectOptions address) {
        this.fleet = fleet;
        this.address = address;
    }

    /** The first dial comes at a random time within one renewal, and so do the pings. */
    void start() {
        long phase = ThreadLocalRandom.current().nextLong(1, RENEWAL.toMillis());
        fleet.vertx().setTimer(phase, timer -> dial());
        fleet.vertx().setPeriodic(phase, RENEWAL.toMillis(), timer -> renew());
    }

    private void dial() {
        fleet.counters().dials.increment();
        fleet.client().connect(address).onSuccess(this::open).onFailure(failure -> dialLater());
    }

    private void dialLater() {
        long bound = (RENEWAL.toMillis() / 2) << Math.min(failures++, 2);
        fleet.vertx().setTimer(ThreadLocalRandom.current().nextLong(bound / 10, bound), timer -> dial());
    }

    private void open(WebSocket socket) {
        MessageChannel opened =
                new MessageChannel(socket, System::nanoTime, ProtocolLimits.GATEWAY_MESSAGE_BYTES, this);
        channel = opened;
        lastHeartbeat = null;
        fleet.counters().countBytesOf(socket);
        socket.exceptionHandler(failure -> drop(opened)).closeHandler(closed -> drop(opened));
        opened.start();
        reads = new ReadResponder(
                Optional.of(new SimulatedEdgeReader(
                        fleet.messages(), () -> copies.values().stream().map(Copy::manifest))),
                message -> opened.send(List.of(fleet.messages().compress(message))),
                System::nanoTime);
        send(new GatewayMessage.OfRead(new ReadMessage.Offer(true)));
        send(new GatewayMessage.Hello(holder));
    }

    private void drop(MessageChannel ended) {
        if (ended == channel) {
            channel = null;
            fleet.counters().synced.add(isSynced ? -1 : 0);
            isSynced = false;
            ended.close();
            dialLater();
        }
    }

    @Override
    public void onViolation(String cause) {
        throw new IllegalStateException(cause);
    }

    @Override
    public void onMessage(byte[] compressed) {
        GatewayMessage message = fleet.messages().read(compressed);
        if (message instanceof GatewayMessage.Welcome welcome) {
            failures = 0;
            sendHeartbeat();
            resume(welcome);
        } else if (message instanceof GatewayMessage.Manifests arrived) {
            arrived.manifests().forEach(manifest -> staged.put(manifest.digest(), manifest));
            fleet.counters().manifests.add(arrived.manifests().size());
            fleet.counters().manifestBytes.add(compressed.length);
        } else if (message instanceof GatewayMessage.Orders orders) {
            apply(orders);
        } else if (message instanceof GatewayMessage.OfRead read) {
            reads.receive(read.message());
        } else if (message instanceof GatewayMessage.Synced) {
            isSynced = true;
            fleet.counters().synced.increment();
            sendHeartbeat();
        }
    }

    private void resume(GatewayMessage.Welcome welcome) {
        boolean isKnown = welcome.orders().equals(id);
        if (!isKnown) {
            channel.send(fleet.messages()
                    .held(copies.values().stream().map(Copy::manifest).toList()));
        }
        send(new GatewayMessage.Resume(id, index.filter(any -> !isKnown), List.copyOf(staged.keySet())));
        sendReports(copies.values().stream()
                .filter(copy -> !isKnown || copy.version() > welcome.reports())
                .toList());
    }

    private void apply(GatewayMessage.Orders orders) {
        boolean isFirst = index.isEmpty();
        int knownKinds = kinds.size();
        id = orders.id();
        index = orders.index();
        orders.dropped().forEach(copies::remove);
        fleet.counters().dropped.add(orders.dropped().size());
        List<WorkManifest> arrived = orders.changed().stream()
                .map(order -> staged.get(order.digest()))
                .filter(Objects::nonNull)
                .toList();
        staged = new HashMap<>();
        List<WorkManifest> starting = arrived.stream()
                .filter(manifest ->
                        manifest.key().kind().name().equals("Deployment") && !copies.containsKey(manifest.key()))
                .toList();
        arrived.forEach(manifest -> kinds.put(manifest.key().kind(), SERVED));
        report(arrived, starting.isEmpty());
        fleet.counters().reported.add(arrived.size());
        if (!starting.isEmpty()) {
            fleet.vertx()
                    .setTimer(
                            POD_START_MILLIS,
                            timer -> report(
                                    starting.stream()
                                            .filter(manifest -> copies.containsKey(manifest.key()))
                                            .toList(),
                                    true));
        }
        if (isFirst
                || kinds.size() != knownKinds
                || !index.orElseThrow().removals().isEmpty()) {
            sendHeartbeat();
        }
    }

    private void report(List<WorkManifest> manifests, boolean arePodsReady) {
        version++;
        long count = index.orElseThrow().count().value();
        List<Copy> changed = new ArrayList<>();
        for (WorkManifest manifest : manifests) {
            Copy copy = new Copy(manifest, fleet.messages().reportLine(manifest, count, arePodsReady), version);
            copies.put(manifest.key(), copy);
            changed.add(copy);
        }
        sendReports(changed);
    }

    private void sendReports(List<Copy> changed) {
        if (channel != null && lastHeartbeat != null && !changed.isEmpty()) {
            channel.send(fleet.messages()
                    .reports(version, changed.stream().map(Copy::report).toList()));
        }
    }

    private void renew() {
        if (channel != null && System.nanoTime() - channel.heardAt() > MAX_SILENCE.toNanos()) {
            fleet.counters().silences.increment();
            drop(channel);
        } else if (channel != null && lastHeartbeat != null) {
            sendHeartbeat();
            channel.ping();
        }
    }

    private void sendHeartbeat() {
        AgentHeartbeat last = lastHeartbeat;
        AgentHeartbeat next = new AgentHeartbeat(
                new AgentHeartbeat.Identity(
                        "simulated", "v1.34.0", index.map(MailboxIndex::hub).orElse(""), holder, "", true),
                isSynced ? EdgeHealth.READY : STARTING,
                index.map(each -> each.count().value()).orElse(0L),
                index.map(MailboxIndex::serial).orElse(0L),
                false,
                Map.copyOf(kinds),
                new AgentHeartbeat.Inventory(id, List.of(), List.of()));
        lastHeartbeat = next;
        if (last == null || !last.withoutProgress().equals(next.withoutProgress())) {
            send(new GatewayMessage.Heartbeat(next));
        } else if (!last.equals(next)) {
            send(new GatewayMessage.Progress(next.count(), next.serial(), id));
        }
    }

    private void send(GatewayMessage message) {
        channel.send(List.of(fleet.messages().compress(message.toText())));
    }
}
