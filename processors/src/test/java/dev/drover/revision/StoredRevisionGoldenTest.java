package dev.drover.revision;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.GoldenFiles;
import dev.drover.InMemoryHubState;
import dev.drover.core.HubObject;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.rollout.rules.EdgePosition;
import dev.drover.rollout.rules.Revision;
import dev.drover.rollout.rules.RolloutRecord;
import dev.drover.spi.HubWrite;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.RevisionHistory;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Pins how the hub stores a rollout, and the digests by which a restart knows that nothing has changed. */
class StoredRevisionGoldenTest {
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
    private static final String SETTINGS = "ConfigMap/shop/settings";

    private final InMemoryHubState state = new InMemoryHubState(new DroverDialect());

    private HubObject policy() {
        return state.put("Propagation.drover.dev//shop", """
                metadata: {uid: uid-p}
                spec:
                  clusters: {selector: {}}
                  objects: [{namespaces: [shop]}]
                  overrides: [{objects: {names: [settings]}, merge: {data: {size: s}}}]
                  rollout: {}
                """);
    }

    @Test
    void aStoredPackHoldsTheRevisionThatTheSameObjectsStillMake() {
        state.put("Namespace//shop", "{}");
        state.put(SETTINGS, "{metadata: {uid: uid-c}, data: {colour: red}}");
        state.put("Secret/shop/key", "{metadata: {uid: uid-k, resourceVersion: '13'}, data: {key: b2xk}}");
        HubObject object = policy();
        Policy policy = state.hub.policies().get(object.key());
        state.wiring.placements.commit(policy, new PlacementDecision.Chosen(Set.of("a")));
        RevisionDraft draft = new RevisionDrafter(state.wiring.placements)
                .draft(policy, Optional.empty())
                .orElseThrow();

        RevisionStore store = RevisionStore.of(List.of(HubObject.of(GoldenFiles.read("revision-pack"))));

        assertThat(store.isWhole(draft.revision().digest())).isTrue();
        Revision.Entry entry = store.revision(draft.revision().digest())
                .orElseThrow()
                .entries()
                .get(Fixtures.key(SETTINGS));
        assertThat(store.object(entry.content())
                        .orElseThrow()
                        .at("/data/colour")
                        .asText())
                .isEqualTo("red");
        assertThat(store.read(entry.overrides().get(0)).orElseThrow().text())
                .isEqualTo("{\"merge\":{\"data\":{\"size\":\"s\"}}}");
    }

    @Test
    void aStoredRecordOpensWhole() {
        Map<String, EdgePosition> edges =
                new HashMap<>(Map.of("a", EdgePosition.settled(1), "b", EdgePosition.undoing(1)));
        Stream.of("ADMITTED", "INTERRUPTED", "BEGUN", "BEEN_READY", "FAILED")
                .forEach(stage -> edges.put(stage, new EdgePosition(2, EdgePosition.Stage.valueOf(stage), NOW, 1, 99)));
        RolloutRecord record = new RolloutRecord(
                new RevisionHistory(
                        List.of(
                                new RevisionHistory.Item(1, "aa", NOW, true, false),
                                new RevisionHistory.Item(2, "bb", NOW, false, true)),
                        Optional.of(new RevisionHistory.Undo(2, 1, true))),
                edges);
        ObjectNode written = ((HubWrite.Create) RolloutRecordCodec.write(record, policy(), Optional.empty()))
                .object()
                .tree();
        ObjectNode golden = GoldenFiles.read("rollout-record");

        assertThat(written.path("metadata")).isEqualTo(golden.path("metadata"));
        assertThat(RolloutRecordCodec.read(HubObject.of(golden))).contains(record);
        assertThat(RolloutRecordCodec.read(HubObject.of(written))).contains(record);
    }
}
