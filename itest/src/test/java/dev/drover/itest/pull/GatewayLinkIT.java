package dev.drover.itest.pull;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.DroverProcess;
import dev.drover.itest.support.process.TcpRelay;
import dev.drover.ledger.Gzip;
import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests a gateway edge whose link is cut, silent or slow, and a change of leader behind one address. */
@PullEdges(gateway = "edge-2", isFixed = true)
@Tag("slow")
class GatewayLinkIT extends AgentTestBase {
    private static final ObjectRef EDGE = ObjectRef.ofEdge("edge-2");

    /** What {@link DroverProcess} sets. */
    private static final Duration UNREACHABLE_AFTER = Duration.ofSeconds(10);

    private final ObjectRef large = new ObjectRef("v1", "Secret", ns, "large");

    /** Restarts the agent behind the relay, and returns once the edge has reported over it. */
    private void deliverThrough(TcpRelay link) throws IOException {
        AgentProcess agent = fleet.agent(edge2);
        agent.startAs(link.through(agent.credentials()));
        deliver();
        eventually(() -> assertThat(link.isIdleAndOpen()).isTrue());
    }

    /** Base64 that no compression makes smaller than this many KiB. */
    private static String noise(int kib, long seed) {
        byte[] noise = new byte[kib * 1024];
        new Random(seed).nextBytes(noise);
        return Base64.getEncoder().encodeToString(noise);
    }

    private void awaitNoise(String noise) {
        eventually(() -> assertThat(edge2.get(large).at("/data/noise").asText().equals(noise))
                .as("the edge has the Secret")
                .isTrue());
    }

    /** The agent stores a new index when the hub has heard of its last withdrawal. */
    private JsonNode cachedIndex() {
        JsonNode cache = edge2.get(new ObjectRef("v1", "Secret", "drover-system", "mailbox.edge-2"));
        byte[] packed = Base64.getDecoder().decode(cache.at("/data/gzip").asText());
        return Json.parse(Gzip.unpack(packed, Json.MAX_TEXT_LENGTH).orElseThrow());
    }

    private List<JsonNode> edgeVersionsSince(long revision) {
        return hub.versionsLike(EDGE, revision).stream()
                .filter(edge -> edge.at("/metadata/name").asText().equals(EDGE.name()))
                .toList();
    }

    @Test
    void aSilentLinkLosesTheEdgeButNoCopyAndTheAgentDialsAgainByItself() throws IOException {
        try (TcpRelay link = new TcpRelay(List.of(fleet.gateway.port()))) {
            deliverThrough(link);
            int dials = link.connectionsAccepted();

            link.silence();
            hub.apply(settings, BLUE);
            hub.delete(extra);

            assertThat(awaitProblem(edge2, settings, "Unreachable")).contains("not connected to the gateway");
            eventually(() -> assertThat(link.connectionsAccepted()).isGreaterThan(dials));
            expectRepairTo("red");
            assertThat(edgesHolding(extra)).contains(edge2);

            link.heal();

            awaitField(edge2, settings, "/data/colour", "blue");
            awaitGone(extra);
            awaitTrue(policy, "Ready");
        }
    }

    @Test
    void onASlowLinkADeliveryOutlastsTheLimitOfSilenceAndTheEdgeStaysReady() throws IOException {
        try (TcpRelay link = new TcpRelay(List.of(fleet.gateway.port()))) {
            deliverThrough(link);
            fleet.awaitEdgesReady();
            long since = hub.revision();
            int dials = link.connectionsAccepted();
            String noise = noise(320, 1);
            link.slowTo(20);
            long began = System.nanoTime();

            hub.apply(large, "data: {noise: '" + noise + "'}");

            awaitNoise(noise);
            assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(UNREACHABLE_AFTER);
            awaitField(hub, policy, "/status/copies", "{desired: 8, applied: 8, ready: 8}");
            assertThat(edgeVersionsSince(since)).allMatch(edge -> TestFleet.hasTrueCondition(edge, "Ready"));
            assertThat(link.connectionsAccepted()).isEqualTo(dials);
        }
    }

    @Test
    void aLinkThatIsCutWithinAMessageDeliversItWholeAfterwards() throws IOException {
        try (TcpRelay link = new TcpRelay(List.of(fleet.gateway.port()))) {
            deliverThrough(link);
            String noise = noise(320, 2);
            long received = link.bytesToClient();
            link.slowTo(100);

            hub.apply(large, "data: {noise: '" + noise + "'}");
            eventually(() -> assertThat(link.bytesToClient() - received).isGreaterThan(20 * 1024));
            link.cut();

            assertThat(link.bytesToClient() - received).isLessThan(320 * 1024);
            link.heal();

            awaitNoise(noise);
            awaitTrue(policy, "Ready");
        }
    }

    @Test
    void behindOneAddressTheAgentPassesAStandbyAndFollowsTheLeaderAndNothingIsSentOrWrittenAgain() throws IOException {
        int secondPort = Ports.free(1).get(0);
        DroverProcess second = new DroverProcess(hub.kubeconfig(), fleet.gateway.flags());
        try (TcpRelay balancer = new TcpRelay(List.of(secondPort, fleet.gateway.port()))) {
            second.start("--gateway-port", secondPort);
            hub.apply(web, Manifests.deployment());
            hub.apply(large, "data: {noise: '" + noise(100, 3) + "'}");
            deliverThrough(balancer);
            letDroverCatchUp();
            eventually(() -> assertThat(cachedIndex().has("withdraw")).isFalse());
            eventually(() -> assertThat(balancer.isIdleAndOpen()).isTrue());
            assertThat(balancer.connectionsAccepted())
                    .as("the standby's and the leader's")
                    .isGreaterThan(1);
            long since = hub.revision();
            long received = balancer.bytesToClient();
            Map<String, Long> writes = edge2.writes("");

            drover.process().close();

            eventually(() -> assertThat(second.log()).contains("Edge edge-2 is Ready"));
            eventually(() -> assertThat(balancer.isIdleAndOpen()).isTrue());
            assertThat(balancer.bytesToClient() - received).isLessThan(50 * 1024);
            assertThat(edgeVersionsSince(since)).isEmpty();
            for (String plural : List.of("secrets", "configmaps", "deployments")) {
                assertThat(edge2.writes("").get(plural))
                        .as("writes of %s", plural)
                        .isEqualTo(writes.get(plural));
            }

            // A leader that is killed gives up neither its Lease nor its connections in good order.
            drover.start();
            second.kill();
            hub.apply(settings, BLUE);
            hub.delete(extra);

            awaitField(edge2, settings, "/data/colour", "blue");
            awaitGone(extra);
            awaitTrue(policy, "Ready");
            assertThat(edgeVersionsSince(since)).allMatch(edge -> TestFleet.hasTrueCondition(edge, "Ready"));
        } finally {
            second.kill();
        }
    }
}
