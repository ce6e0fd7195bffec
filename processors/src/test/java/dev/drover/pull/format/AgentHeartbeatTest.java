package dev.drover.pull.format;

import static dev.drover.Fixtures.CONFIG_MAP;
import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.ledger.Gzip;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AgentHeartbeatTest {
    private static final AgentHeartbeat.Identity IDENTITY =
            new AgentHeartbeat.Identity("0.1.0", "v1.34.3+k3s1", "hub-1", "uid", "", false);

    private static AgentCopyStatus unlisted(String name, String hash) {
        ObjectKey key = key("ConfigMap/shop/" + name);
        ObservedCopy.SpecDigest shape =
                new ObservedCopy.SpecDigest("", hash, DeletionPolicy.DELETE, CanonicalJson.EMPTY, true);
        ObservedCopy observed = new ObservedCopy(
                key,
                "",
                shape,
                List.of(),
                ObservedCopy.StatusDigest.NONE,
                new ObservedCopy.Provenance(7, "", CanonicalJson.EMPTY),
                0);
        return new AgentCopyStatus(key, "", false, new Problem(ProblemReason.HELD, "finalizers"), observed, null, "");
    }

    private static AgentHeartbeat heartbeat(List<AgentCopyStatus> unlisted) {
        return new AgentHeartbeat(
                IDENTITY,
                EdgeHealth.READY,
                7,
                3,
                true,
                Map.of(
                        CONFIG_MAP,
                        new AgentHeartbeat.ServedKind(
                                List.of("v1"), true, "maps", new Problem(ProblemReason.FORBIDDEN, "no"))),
                new AgentHeartbeat.Inventory("index-1", unlisted, List.of("job-uid")));
    }

    private static ObjectNode lease(AgentHeartbeat heartbeat) {
        return (ObjectNode) Json.parse(heartbeat
                .renew("a", "holder", Duration.ofSeconds(20), Instant.EPOCH)
                .body());
    }

    private static AgentHeartbeat forged(String annotation, String value) {
        ObjectNode lease = lease(heartbeat(List.of()));
        ((ObjectNode) lease.at("/metadata/annotations")).put(annotation, value);
        return AgentHeartbeat.read(lease);
    }

    private static String packed(String text) {
        return Base64.getEncoder().encodeToString(Gzip.pack(text));
    }

    @Test
    void aHeartbeatIsReadAsItWasWritten() {
        AgentHeartbeat heartbeat = heartbeat(List.of(unlisted("one", "h")));
        assertThat(AgentHeartbeat.read(lease(heartbeat))).isEqualTo(heartbeat);
    }

    @Test
    void theFirstFormatIsRead() {
        assertThat(forged("drover.dev/agent", """
                {"format":"1","agentVersion":"0.1.0","kubernetesVersion":"v1.34.3+k3s1","hub":"hub-1","cluster":"uid",
                 "state":"READY","count":7,"serial":3,"left":true,"completed":"index-1","idleJobs":["job-uid"],
                 "kinds":{"ConfigMap":{"versions":["v1"],"custom":true,"plural":"maps",
                                       "problem":{"reason":"Forbidden","message":"no"}}}}
                """)).isEqualTo(heartbeat(List.of()));
    }

    @Test
    void unlistedCopiesThatDoNotAllFitSayThatThereAreMore() {
        Random random = new Random(7);
        for (int hashBytes : List.of(1, 300)) {
            List<AgentCopyStatus> unlisted = IntStream.range(0, hashBytes == 1 ? AgentHeartbeat.MAX_UNLISTED + 1 : 1000)
                    .mapToObj(n -> unlisted("c" + n, new BigInteger(hashBytes * 8, random).toString(36)))
                    .toList();
            ObjectNode lease = lease(heartbeat(unlisted));
            AgentHeartbeat.Inventory read = AgentHeartbeat.read(lease).inventory();
            assertThat(Json.write(lease).length()).isLessThan(200 * 1024);
            assertThat(read.hasMore()).isTrue();
            assertThat(unlisted).startsWith(read.unlisted().toArray(AgentCopyStatus[]::new));
        }
    }

    @Test
    void damagedOrBloatedUnlistedCopiesProveNothingGone() {
        for (String unlisted : List.of("not base64!", "AAAA", packed("{"), packed("[" + " ".repeat(50 << 20) + "]"))) {
            assertThat(forged("drover.dev/strays", unlisted).inventory().indexId())
                    .isEmpty();
        }
    }

    @Test
    void namesThatNoObjectCouldHaveArePassedOver() {
        String unlisted = Stream.of(
                        "ConfigMap/shop/" + "x".repeat(2000), "<b>/shop/x", "ConfigMap/shop/a/b", "ConfigMap/shop/fine")
                .map(id -> "{\"object\":\"" + id + "\",\"copy\":{\"hash\":\"h\"}}")
                .collect(Collectors.joining(",", "[", "]"));
        assertThat(forged("drover.dev/strays", packed(unlisted)).inventory().unlisted())
                .extracting(AgentCopyStatus::key)
                .containsExactly(key("ConfigMap/shop/fine"));
    }

    @Test
    void anEdgesMessageStaysOneBoundedLine() {
        AgentHeartbeat read = forged(
                "drover.dev/agent",
                Json.write(Json.object()
                        .put("format", "1")
                        .put("agentVersion", "1\n2")
                        .put("state", "DOWN")
                        .put("reason", "not one word")
                        .put("message", "line\n".repeat(5000))));
        assertThat(read.identity().agentVersion()).isEmpty();
        assertThat(read.health().reason()).isEqualTo("Unreachable");
        assertThat(read.health().message()).hasSize(1000).doesNotContain("\n");
    }

    @Test
    void anotherFormatIsNeverReady() {
        assertThat(forged("drover.dev/agent", "{\"format\":\"2\",\"state\":\"READY\"}")
                        .health()
                        .reason())
                .isEqualTo("UnknownFormat");
    }
}
