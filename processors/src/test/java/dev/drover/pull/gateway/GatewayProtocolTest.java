package dev.drover.pull.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.InMemoryHubState;
import dev.drover.app.HubWiring;
import dev.drover.camel.queue.WorkQueue;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.edge.CachedHubFacts;
import dev.drover.edge.HubFacts;
import dev.drover.gateway.api.GatewayDialer;
import dev.drover.hub.HubConnection;
import dev.drover.pull.agent.GatewayLink;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import dev.drover.pull.format.WorkManifestFixtures;
import dev.drover.pull.gateway.protocol.MemorySocket;
import dev.drover.pull.hub.AgentReportImporter;
import dev.drover.pull.hub.MailboxIndexBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Runs the gateway's side and an agent's link against each other, through changes, cuts and restarts of both. */
class GatewayProtocolTest {
    private static final String EDGE = "a";
    private static final Duration UNREACHABLE_AFTER = Duration.ofSeconds(20);
    private static final int OBJECTS = 8;

    @Property(seed = "11", tries = 80)
    void theAgentEndsWithTheOrdersThatTheGatewayWantsAndTheGatewayWithItsReports(@ForAll long seed) {
        Run run = new Run(new Random(seed));
        for (int step = 0; step < 250; step++) {
            run.step();
            run.checkSafety();
        }
        run.settle();

        MailboxSnapshot orders = run.cache.of(EDGE).complete().orElseThrow();
        assertThat(orders.manifests()).containsExactlyInAnyOrderElementsOf(run.wanted.values());
        assertThat(orders.kept()).isEqualTo(run.isSuspended ? run.wanted.keySet() : run.kept);
        for (WorkManifest manifest : run.wanted.values()) {
            AgentCopyStatus report = run.transport.withMailbox(EDGE, mailbox -> mailbox.status(manifest.key()));
            assertThat(report.digest()).isEqualTo(manifest.digest());
        }
        assertThat(run.state.wiring.edgeStates.get(EDGE).agent().isCaughtUp()).isTrue();
    }

    private static final class Run {
        final Random random;
        final Map<ObjectKey, WorkManifest> wanted = new HashMap<>();
        final Set<ObjectKey> kept = new HashSet<>();
        final Set<WorkManifest> everWanted = new HashSet<>();
        boolean isSuspended;
        InMemoryHubState state;
        GatewayTransport transport;
        MailboxCache cache = new MailboxCache(() -> 0, edge -> false);
        GatewayLink link;
        MemorySocket socket = MemorySocket.open();
        OrderPlanner.Batch planned;

        Run(Random random) {
            this.random = random;
            startDrover();
            startAgent(Optional.empty());
        }

        void startDrover() {
            socket.cut();
            planned = null;
            state = new InMemoryHubState(new DroverDialect());
            HubWiring wiring = state.wiring;
            putEdge();
            GatewayBacklog backlog = new GatewayBacklog(state.hub, wiring.copies);
            backlog.queueEdgesOn(new WorkQueue(wiring.ticker, key -> key));
            HubFacts facts = new CachedHubFacts(new HubConnection(null, "hub-uid", () -> {}), wiring.placements);
            transport = new GatewayTransport(
                    new AgentReportImporter.Caches(
                            state.hub, wiring.copies, wiring.edgeStates, wiring.jobRuns, wiring.restoreGuard),
                    wiring.ticker,
                    wiring.writeFreeze,
                    new MailboxIndexBuilder(
                            state.hub, wiring.copies, wiring.restoreGuard, wiring.brakeState, facts, UNREACHABLE_AFTER),
                    backlog);
        }

        void putEdge() {
            state.put("EdgeCluster.drover.dev//" + EDGE, "spec: {pull: {gateway: true}, suspend: " + isSuspended + "}");
        }

        void startAgent(Optional<MailboxSnapshot> stored) {
            socket.cut();
            cache = new MailboxCache(() -> 0, edge -> false);
            GatewayDialer dialer = () -> {
                socket = MemorySocket.open();
                Runnable onClose = transport.open(EDGE, socket.peer().socket);
                socket.peer().socket.closeHandler(closed -> onClose.run());
                return CompletableFuture.completedFuture(socket.socket);
            };
            link = new GatewayLink(EDGE, dialer, Optional.empty(), () -> 0, cache, UNREACHABLE_AFTER);
            link.recordStored(stored);
        }

        void step() {
            int choice = random.nextInt(100);
            if (choice < 15) {
                change();
            } else if (choice < 30) {
                reconcile();
            } else if (choice < 50) {
                serve();
            } else if (choice < 65) {
                runAgent();
            } else if (choice < 94) {
                for (int frames = random.nextInt(4); frames >= 0; frames--) {
                    (random.nextBoolean() ? socket : socket.peer()).deliver();
                }
            } else if (choice < 97) {
                socket.cut();
            } else if (choice == 97) {
                startDrover();
            } else if (choice == 98) {
                startAgent(cache.of(EDGE).complete().filter(any -> random.nextBoolean()));
            } else {
                isSuspended = !isSuspended;
                putEdge();
            }
        }

        /** Some objects need several frames, and more than the gateway sends before it says Synced. */
        void change() {
            byte[] noise = new byte[random.nextInt(8) == 0 ? 40_000 : 1];
            random.nextBytes(noise);
            WorkManifest manifest = WorkManifestFixtures.manifest(
                    "c" + random.nextInt(OBJECTS), HexFormat.of().formatHex(noise));
            ObjectKey key = manifest.key();
            int choice = random.nextInt(4);
            if (choice == 0) {
                wanted.remove(key);
                kept.remove(key);
            } else if (choice == 1 && wanted.containsKey(key)) {
                kept.add(key);
            } else {
                wanted.put(key, manifest);
                everWanted.add(manifest);
                kept.remove(key);
            }
        }

        void reconcile() {
            transport.withMailbox(EDGE, mailbox -> {
                for (int number = 0; mailbox.isLoaded && number < OBJECTS; number++) {
                    ObjectKey key = new ObjectKey(Kind.CONFIG_MAP, "shop", "c" + number);
                    mailbox.put(key, MailboxEntry.applying(wanted.get(key), kept.contains(key)));
                }
                return mailbox;
            });
        }

        /** As in gateway.yaml, other things happen between a plan and its sending. */
        void serve() {
            transport.withEdge(EDGE, edge -> {
                if (planned == null) {
                    edge.receive();
                    planned = edge.plan(state.hub.edge(EDGE).orElseThrow()).batch();
                } else {
                    edge.send(planned);
                    planned = null;
                }
                return edge;
            });
        }

        void runAgent() {
            assertThat(socket.peer().isClosed && !socket.isClosed)
                    .as("the gateway has ended the connection")
                    .isFalse();
            link.start();
            Optional<MailboxSnapshot> orders = cache.of(EDGE).complete();
            for (ManifestWork work : orders.map(MailboxSnapshot::works).orElse(List.of())) {
                Map<ObjectKey, AgentCopyStatus> statuses = work.manifests().stream()
                        .collect(Collectors.toMap(
                                WorkManifest::key,
                                each -> new AgentCopyStatus(each.key(), each.digest(), true, null, null, null, "")));
                link.write(EDGE, new MailboxWrite.PutStatus(work, statuses, Instant.EPOCH));
            }
            AgentHeartbeat heartbeat = new AgentHeartbeat(
                    new AgentHeartbeat.Identity("1", "v1", Fixtures.HUB_ID, "uid", "", true),
                    EdgeHealth.READY,
                    0,
                    orders.map(each -> each.index().serial()).orElse(0L),
                    false,
                    Map.of(),
                    new AgentHeartbeat.Inventory(orders.map(MailboxSnapshot::id).orElse(""), List.of(), List.of()));
            link.write(EDGE, new MailboxWrite.RenewLease(heartbeat, "", UNREACHABLE_AFTER, Instant.EPOCH));
        }

        void checkSafety() {
            cache.of(EDGE)
                    .works()
                    .values()
                    .forEach(work -> assertThat(everWanted.containsAll(work.manifests()))
                            .as("the agent has only whole objects")
                            .isTrue());
            link.failure().ifPresent(failure -> assertThat(failure).hasMessageContaining("has ended"));
        }

        void settle() {
            for (int round = 0; round < 12; round++) {
                runAgent();
                reconcile();
                serve();
                serve();
                while (socket.deliver() || socket.peer().deliver()) {
                    checkSafety();
                }
                state.pass(Duration.ofSeconds(3));
            }
        }
    }
}
