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
    private static final AgentHeartbeat.Identity WHO =
            new AgentHeartbeat.Identity("0.1.0", "v1.34.3+k3s1", "hub-1", "uid", "");

    private static AgentCopyStatus stray(String name, String hash) {
        ObjectKey key = key("ConfigMap/shop/" + name);
        ObservedCopy.Shape shape = new ObservedCopy.Shape("", hash, DeletionPolicy.DELETE, CanonicalJson.EMPTY, true);
        ObservedCopy observed = new ObservedCopy(
                key,
                "",
                shape,
                List.of(),
                ObservedCopy.Condition.NONE,
                new ObservedCopy.Stamp(7, "", CanonicalJson.EMPTY),
                0);
        return new AgentCopyStatus(key, "", false, new Problem(ProblemReason.HELD, "finalizers"), observed, null, "");
    }

    private static AgentHeartbeat note(List<AgentCopyStatus> strays) {
        return new AgentHeartbeat(
                WHO,
                EdgeHealth.READY,
                7,
                3,
                true,
                Map.of(
                        CONFIG_MAP,
                        new AgentHeartbeat.Served(
                                List.of("v1"), true, "maps", new Problem(ProblemReason.FORBIDDEN, "no"))),
                new AgentHeartbeat.Account("index-1", strays, List.of("job-uid")));
    }

    private static ObjectNode lease(AgentHeartbeat note) {
        return (ObjectNode) Json.parse(
                note.renew("a", "holder", Duration.ofSeconds(20), Instant.EPOCH).body());
    }

    private static AgentHeartbeat forged(String annotation, String value) {
        ObjectNode lease = lease(note(List.of()));
        ((ObjectNode) lease.at("/metadata/annotations")).put(annotation, value);
        return AgentHeartbeat.read(lease);
    }

    private static String packed(String text) {
        return Base64.getEncoder().encodeToString(Gzip.pack(text));
    }

    @Test
    void aNoteArrivesWhole() {
        AgentHeartbeat note = note(List.of(stray("one", "h")));
        assertThat(AgentHeartbeat.read(lease(note))).isEqualTo(note);
    }

    @Test
    void theFirstFormatIsRead() {
        assertThat(forged("drover.dev/agent", """
                {"format":"1","agentVersion":"0.1.0","kubernetesVersion":"v1.34.3+k3s1","hub":"hub-1","cluster":"uid",
                 "state":"READY","count":7,"serial":3,"left":true,"completed":"index-1","idleJobs":["job-uid"],
                 "kinds":{"ConfigMap":{"versions":["v1"],"custom":true,"plural":"maps",
                                       "problem":{"reason":"Forbidden","message":"no"}}}}
                """)).isEqualTo(note(List.of()));
    }

    @Test
    void straysThatDoNotAllFitSayThatThereAreMore() {
        Random random = new Random(7);
        for (int hashBytes : List.of(1, 300)) {
            List<AgentCopyStatus> strays = IntStream.range(0, hashBytes == 1 ? AgentHeartbeat.MOST_STRAYS + 1 : 1000)
                    .mapToObj(n -> stray("c" + n, new BigInteger(hashBytes * 8, random).toString(36)))
                    .toList();
            ObjectNode lease = lease(note(strays));
            AgentHeartbeat.Account read = AgentHeartbeat.read(lease).account();
            assertThat(Json.write(lease).length()).isLessThan(200 * 1024);
            assertThat(read.hasMore()).isTrue();
            assertThat(strays).startsWith(read.strays().toArray(AgentCopyStatus[]::new));
        }
    }

    @Test
    void damagedOrBloatedStraysProveNothingGone() {
        for (String strays : List.of("not base64!", "AAAA", packed("{"), packed("[" + " ".repeat(50 << 20) + "]"))) {
            assertThat(forged("drover.dev/strays", strays).account().completed())
                    .isEmpty();
        }
    }

    @Test
    void namesThatNoObjectCouldHaveArePassedOver() {
        String strays = Stream.of(
                        "ConfigMap/shop/" + "x".repeat(2000), "<b>/shop/x", "ConfigMap/shop/a/b", "ConfigMap/shop/fine")
                .map(id -> "{\"object\":\"" + id + "\",\"copy\":{\"hash\":\"h\"}}")
                .collect(Collectors.joining(",", "[", "]"));
        assertThat(forged("drover.dev/strays", packed(strays)).account().strays())
                .extracting(AgentCopyStatus::key)
                .containsExactly(key("ConfigMap/shop/fine"));
    }

    @Test
    void anEdgesWordsStayOneBoundedLine() {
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
