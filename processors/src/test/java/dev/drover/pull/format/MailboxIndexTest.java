package dev.drover.pull.format;

import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.yaml;
import static dev.drover.pull.format.WorkManifestFixtures.manifest;
import static dev.drover.pull.format.WorkManifestFixtures.work;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Json;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.RemovalMode;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.hub.DesiredMailbox;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MailboxIndexTest {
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

    private final ManifestWork work = work(List.of(manifest("free", "red"), manifest("held", "red")), Json.object());
    private final ObjectNode spec = yaml(FIRST_FORMAT.formatted("'" + work.hash() + "'"));

    private ObservedMailbox mailbox(ManifestWork... works) {
        return new ObservedMailbox(
                Stream.of(works).collect(Collectors.toMap(ManifestWork::name, each -> each)),
                MailboxIndex.Stored.read(Json.object().set("spec", spec)));
    }

    @Test
    void theFirstFormatIsReadAndWrittenWhole() {
        MailboxIndex index = MailboxIndex.read(spec).orElseThrow();
        assertThat(Json.write(index.spec())).isEqualTo(Json.write(spec));
        assertThat(index.removals())
                .isEqualTo(Map.of(
                        key("ConfigMap/shop/gone"),
                        new DesiredState.Remove(RemovalMode.AS_RECORDED),
                        key("Secret/shop/spared"),
                        new DesiredState.Remove(RemovalMode.RELEASE)));
        assertThat(mailbox(work).complete().orElseThrow().kept()).containsExactly(key("ConfigMap/shop/held"));
    }

    @Test
    void theFormatWithTeamsIsReadAndWrittenWhole() {
        spec.put("format", 2).putArray("delete").add("Service/shop/revoked");
        MailboxIndex index = MailboxIndex.read(spec).orElseThrow();
        assertThat(Json.write(index.spec())).isEqualTo(Json.write(spec));
        assertThat(index.removals())
                .containsEntry(key("Service/shop/revoked"), new DesiredState.Remove(RemovalMode.DELETE));
    }

    @Test
    void aMailboxIsCompleteOnlyWithEveryWorkAsTheIndexHasIt() {
        assertThat(mailbox().complete()).isEmpty();
        assertThat(mailbox(work(List.of(manifest("free", "blue"), manifest("held", "red")), Json.object()))
                        .complete())
                .isEmpty();
        assertThat(new ObservedMailbox(Map.of(work.name(), work), null).complete())
                .isEmpty();
    }

    @Test
    void anIndexIsBehindALaterCountALostOneAndALaterWriteOfItsOwn() {
        MailboxIndex index = MailboxIndex.read(spec).orElseThrow();
        long count = index.count().value();
        assertThat(List.of(index.isBehind(count + 1, 0), index.isBehind(6, 0), index.isBehind(count, 4)))
                .containsOnly(true);
        assertThat(List.of(index.isBehind(5, 9), index.isBehind(count, 3))).containsOnly(false);
    }

    @Test
    void noChangeIsLoadedFromAnIndexThatIsRefusedOrLeftOver() {
        MailboxIndex index = MailboxIndex.read(spec).orElseThrow();
        DesiredMailbox trusting = new DesiredMailbox("a");
        trusting.load(mailbox(work), index, heartbeatOf(index, 3));
        assertThat(trusting.of(key("ConfigMap/shop/free")).isKept()).isFalse();
        assertThat(trusting.of(key("ConfigMap/shop/gone")).removal()).isNotNull();

        DesiredMailbox wary = new DesiredMailbox("a");
        wary.load(mailbox(work), index, heartbeatOf(index, 4));
        assertThat(wary.entries.values())
                .hasSize(2)
                .allMatch(entry -> entry.isKept() && entry.removal() == null && entry.rule() == null);

        DesiredMailbox switched = new DesiredMailbox("a");
        switched.isLeftOver = true;
        switched.load(mailbox(work), index, heartbeatOf(index, 3));
        assertThat(switched.entries).isEqualTo(wary.entries);
    }

    private static AgentHeartbeat heartbeatOf(MailboxIndex index, long serial) {
        AgentHeartbeat.Identity identity = new AgentHeartbeat.Identity("", "", index.hub(), "", "", true);
        return new AgentHeartbeat(
                identity,
                EdgeHealth.READY,
                index.count().value(),
                serial,
                false,
                Map.of(),
                AgentHeartbeat.Inventory.NONE);
    }

    @Test
    void anotherFormatIsUnknown() {
        spec.put("format", 3);
        assertThat(mailbox(work).complete()).isEmpty();
    }
}
