package dev.drover.mailbox;

import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.yaml;
import static dev.drover.mailbox.Letters.letter;
import static dev.drover.mailbox.Letters.work;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Health;
import dev.drover.model.Json;
import dev.drover.model.Order;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IndexTest {
    private static final String FIRST_FORMAT = """
            format: 1
            hub: hub-1
            cluster: uid
            count: 1800000000000
            serial: 3
            gaps: [[5, 1800000000000]]
            unreachableAfterSeconds: 20
            concurrency: 2
            requestsPerSecond: 3
            leaving: true
            succeeds: old-name
            deadJobs: [job-uid]
            works: [{name: copies-1, hash: %s, keep: [1]}]
            withdraw: [ConfigMap/shop/gone]
            release: [Secret/shop/spared]
            rules: {ConfigMap/shop/held: {removal: Orphan, policies: [Propagation.drover.dev//p]}}
            """;

    private final Work work = work(List.of(letter("free", "red"), letter("held", "red")), Json.object());
    private final ObjectNode spec = yaml(FIRST_FORMAT.formatted("'" + work.hash() + "'"));

    private Mailbox mailbox(Work... works) {
        return new Mailbox(
                Stream.of(works).collect(Collectors.toMap(Work::name, each -> each)),
                Index.Stored.read(Json.object().set("spec", spec)));
    }

    @Test
    void theFirstFormatIsReadAndWrittenWhole() {
        Index index = Index.read(spec).orElseThrow();
        assertThat(Json.write(index.spec())).isEqualTo(Json.write(spec));
        assertThat(index.removals())
                .isEqualTo(Map.of(
                        key("ConfigMap/shop/gone"),
                        new Order.Remove(false),
                        key("Secret/shop/spared"),
                        new Order.Remove(true)));
        assertThat(mailbox(work).whole().orElseThrow().kept()).containsExactly(key("ConfigMap/shop/held"));
    }

    @Test
    void aMailboxIsWholeOnlyWithEveryWorkAsTheIndexHasIt() {
        assertThat(mailbox().whole()).isEmpty();
        assertThat(mailbox(work(List.of(letter("free", "blue"), letter("held", "red")), Json.object()))
                        .whole())
                .isEmpty();
        assertThat(new Mailbox(Map.of(work.name(), work), null).whole()).isEmpty();
    }

    @Test
    void anIndexIsBehindALaterCountALostOneAndALaterWriteOfItsOwn() {
        Index index = Index.read(spec).orElseThrow();
        long count = index.count().value();
        assertThat(List.of(index.isBehind(count + 1, 0), index.isBehind(6, 0), index.isBehind(count, 4)))
                .containsOnly(true);
        assertThat(List.of(index.isBehind(5, 9), index.isBehind(count, 3))).containsOnly(false);
    }

    @Test
    void noOrderIsTakenOverFromAnIndexThatIsRefusedOrLeftOver() {
        Index index = Index.read(spec).orElseThrow();
        Outbox trusting = new Outbox("a");
        trusting.takeOver(mailbox(work), index, noteOf(index, 3));
        assertThat(trusting.of(key("ConfigMap/shop/free")).isKept()).isFalse();
        assertThat(trusting.of(key("ConfigMap/shop/gone")).removal()).isNotNull();

        Outbox wary = new Outbox("a");
        wary.takeOver(mailbox(work), index, noteOf(index, 4));
        assertThat(wary.postings.values())
                .hasSize(2)
                .allMatch(posting -> posting.isKept() && posting.removal() == null && posting.rule() == null);

        Outbox switched = new Outbox("a");
        switched.wasPushed = true;
        switched.takeOver(mailbox(work), index, noteOf(index, 3));
        assertThat(switched.postings).isEqualTo(wary.postings);
    }

    private static AgentNote noteOf(Index index, long serial) {
        AgentNote.Identity identity = new AgentNote.Identity("", "", index.hub(), "", "");
        return new AgentNote(
                identity, Health.READY, index.count().value(), serial, false, Map.of(), AgentNote.Account.NONE);
    }

    @Test
    void anotherFormatIsDoubt() {
        spec.put("format", 2);
        assertThat(mailbox(work).whole()).isEmpty();
    }
}
