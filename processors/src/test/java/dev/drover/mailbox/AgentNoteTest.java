package dev.drover.mailbox;

import static dev.drover.Fixtures.CONFIG_MAP;
import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.Health;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Removal;
import dev.drover.model.Seen;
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

class AgentNoteTest {
    private static final AgentNote.Identity WHO = new AgentNote.Identity("0.1.0", "v1.34.3+k3s1", "hub-1", "uid", "");

    private static Receipt stray(String name, String hash) {
        ObjectKey key = key("ConfigMap/shop/" + name);
        Seen.Shape shape = new Seen.Shape("", hash, Removal.DELETE, Document.EMPTY, true);
        Seen seen = new Seen(key, "", shape, List.of(), Seen.Condition.NONE, new Seen.Stamp(7, "", Document.EMPTY), 0);
        return new Receipt(key, "", false, new Problem(Reason.HELD, "finalizers"), seen, null, "");
    }

    private static AgentNote note(List<Receipt> strays) {
        return new AgentNote(
                WHO,
                Health.READY,
                7,
                3,
                true,
                Map.of(
                        CONFIG_MAP,
                        new AgentNote.Served(List.of("v1"), true, "maps", new Problem(Reason.FORBIDDEN, "no"))),
                new AgentNote.Account("index-1", strays, List.of("job-uid")));
    }

    private static ObjectNode lease(AgentNote note) {
        return (ObjectNode) Json.parse(
                note.renew("a", "holder", Duration.ofSeconds(20), Instant.EPOCH).body());
    }

    private static AgentNote forged(String annotation, String value) {
        ObjectNode lease = lease(note(List.of()));
        ((ObjectNode) lease.at("/metadata/annotations")).put(annotation, value);
        return AgentNote.read(lease);
    }

    private static String packed(String text) {
        return Base64.getEncoder().encodeToString(Gzip.pack(text));
    }

    @Test
    void aNoteArrivesWhole() {
        AgentNote note = note(List.of(stray("one", "h")));
        assertThat(AgentNote.read(lease(note))).isEqualTo(note);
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
            List<Receipt> strays = IntStream.range(0, hashBytes == 1 ? AgentNote.MOST_STRAYS + 1 : 1000)
                    .mapToObj(n -> stray("c" + n, new BigInteger(hashBytes * 8, random).toString(36)))
                    .toList();
            ObjectNode lease = lease(note(strays));
            AgentNote.Account read = AgentNote.read(lease).account();
            assertThat(Json.write(lease).length()).isLessThan(200 * 1024);
            assertThat(read.hasMore()).isTrue();
            assertThat(strays).startsWith(read.strays().toArray(Receipt[]::new));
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
                .extracting(Receipt::key)
                .containsExactly(key("ConfigMap/shop/fine"));
    }

    @Test
    void anEdgesWordsStayOneBoundedLine() {
        AgentNote read = forged(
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
