package dev.drover.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.copy.HubEpoch;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.DeletionBrake.Scope;
import dev.drover.safety.rules.DeletionBrakes;
import dev.drover.safety.rules.PendingDeletion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HubLedgerCodecTest {
    private static final long NOW = 1_800_000_000_000L;
    private static final Ledger STORED = Ledger.blank("l")
            .withValue("count", "9")
            .withValue("gaps", "[[0,5]]")
            .withValue("brake", """
                    {"edges":{"a":10},"held":{"count":0,"edges":["b"],"objects":["y"],"time":20},"objects":{"x":10},\
                    "released":{"count":9,"edges":["c"],"objects":["z"],"time":15},"tripped":"edges"}""");

    @Test
    void theStoredFormIsReadAndWrittenAsItWas() {
        HubEpoch epoch = new HubEpoch(9, List.of(new HubEpoch.Gap(0, 5)));
        DeletionBrake brake = new DeletionBrake(
                Map.of("x", 10L),
                Map.of("a", 10L),
                DeletionBrake.Limit.EDGES,
                new DeletionBrake.Scope(Set.of("y"), Set.of("b"), 20, 0),
                0,
                new DeletionBrake.Scope(Set.of("z"), Set.of("c"), 15, 9));
        assertThat(HubLedgerCodec.epoch(STORED)).isEqualTo(epoch);
        DeletionBrakes brakes = new DeletionBrakes(Map.of(DeletionBrakes.ADMINS, brake));
        assertThat(HubLedgerCodec.brakes(STORED)).isEqualTo(brakes);
        assertThat(HubLedgerCodec.with(HubLedgerCodec.with(Ledger.blank("l"), epoch), brakes))
                .isEqualTo(STORED);
        assertThat(PendingDeletion.digest(Fixtures.key("ConfigMap/shop/settings")))
                .isEqualTo("1dsoidb");
    }

    @Test
    void aLedgerWithoutThemHasNoCountAndAnIdleBrake() {
        assertThat(HubLedgerCodec.epoch(Ledger.blank("l"))).isEqualTo(HubEpoch.ZERO);
        assertThat(HubLedgerCodec.brakes(Ledger.blank("l"))).isEqualTo(DeletionBrakes.IDLE);
    }

    private static Map<String, Long> times(String prefix, int count) {
        return IntStream.range(0, count).boxed().collect(Collectors.toMap(n -> prefix + n, n -> NOW));
    }

    private static DeletionBrake counting(int objects, int edges) {
        return new DeletionBrake(
                times("obj", objects), times("edge-", edges), DeletionBrake.Limit.NONE, Scope.NONE, 0, Scope.NONE);
    }

    private static DeletionBrake holding(int objects) {
        Scope held =
                new Scope(times("obj", objects).keySet(), times("edge-", 50).keySet(), NOW, 0);
        return new DeletionBrake(times("obj", 500), Map.of(), DeletionBrake.Limit.OBJECTS, held, 0, Scope.NONE);
    }

    private static Ledger withTeams(int count, DeletionBrake ofEach, Map<String, DeletionBrake> more) {
        Map<String, DeletionBrake> byTeam = new HashMap<>(more);
        IntStream.range(0, count).forEach(n -> byTeam.put("t".repeat(58) + n, ofEach));
        return HubLedgerCodec.with(Ledger.blank("l"), new DeletionBrakes(byTeam));
    }

    @Test
    void theTeamsBrakesAreReadAndWrittenAsTheyWere() {
        Ledger stored = Ledger.blank("l").withValue("teamBrakes", """
                {"team-a":{"edges":{"a":10},"held":{"count":0,"edges":["b"],"objects":["y"],"time":20},\
                "objects":{"x":10},"tripped":"edges"}}""");
        Scope held = new Scope(Set.of("y"), Set.of("b"), 20, 0);
        DeletionBrakes brakes = new DeletionBrakes(Map.of(
                "team-a",
                new DeletionBrake(Map.of("x", 10L), Map.of("a", 10L), DeletionBrake.Limit.EDGES, held, 0, Scope.NONE)));
        assertThat(HubLedgerCodec.brakes(stored)).isEqualTo(brakes);
        assertThat(HubLedgerCodec.with(Ledger.blank("l"), brakes)).isEqualTo(stored);
        assertThat(HubLedgerCodec.with(stored, DeletionBrakes.IDLE).value("teamBrakes"))
                .isEmpty();
    }

    @Test
    void aTeamThatHoldsMuchIsSummarisedAndTakesNoRoomFromTheOthers() {
        Ledger stored = withTeams(0, DeletionBrake.IDLE, Map.of("large", holding(50_000), "small", counting(3, 2)));
        assertThat(stored.value("teamBrakes"))
                .startsWith("{\"large\":{\"summary\":[500,0,%d,%d],\"tripped\":\"objects\"}".formatted(NOW, NOW));
        DeletionBrakes read = HubLedgerCodec.brakes(stored);
        assertThat(read.of("small")).isEqualTo(counting(3, 2));
        assertThat(read.of("large").objects()).hasSize(500);
        assertThat(read.of("large").held().has("any object", "any edge")).isTrue();
    }

    @Test
    void aThousandEngagedTeamsFitAndStayEngaged() {
        Ledger stored = withTeams(1000, holding(600), Map.of("small", counting(3, 2)));
        assertThat(stored.value("teamBrakes").length()).isLessThanOrEqualTo(HubLedgerCodec.MOST_TEAM_CHARS);
        assertThat(HubLedgerCodec.brakes(stored).engagedOwners()).hasSize(1000);
        assertThat(HubLedgerCodec.brakes(stored).of("small")).isEqualTo(counting(3, 2));
    }

    @Test
    void noNumberOfTeamsFillsTheLedgerOrDisplacesAnEngagedBrake() {
        Ledger stored = withTeams(10_000, counting(1, 1), Map.of("zebra", holding(600)));
        assertThat(stored.value("teamBrakes").length()).isLessThanOrEqualTo(HubLedgerCodec.MOST_TEAM_CHARS);
        assertThat(HubLedgerCodec.brakes(stored).engagedOwners()).containsExactly("zebra");
    }

    private static Ledger withEdges(Set<String> edges) {
        Scope scope = new Scope(Set.of("x"), edges, NOW, 0);
        Map<String, Long> times = edges.stream().collect(Collectors.toMap(edge -> edge, edge -> NOW));
        DeletionBrake brake = new DeletionBrake(Map.of(), times, DeletionBrake.Limit.EDGES, scope, 0, scope);
        return HubLedgerCodec.with(Ledger.blank("l"), new DeletionBrakes(Map.of(DeletionBrakes.ADMINS, brake)));
    }

    @Test
    void tenThousandEdgesStayHeldReleasedAndCountedOverTwoRestarts() {
        Set<String> edges = times("edge-", 10_000).keySet();
        Ledger stored = withEdges(edges);

        DeletionBrakes first = HubLedgerCodec.brakes(stored);
        DeletionBrake second =
                HubLedgerCodec.brakes(HubLedgerCodec.with(stored, first)).of(DeletionBrakes.ADMINS);

        assertThat(stored.value("brake").length()).isLessThan(128 * 1024);
        assertThat(second.held().edges()).isEqualTo(edges);
        assertThat(second.released().edges()).isEqualTo(edges);
        assertThat(second.edges().values()).hasSize(10_000).containsOnly(NOW);
    }

    @Test
    void edgesThatDoNotFitAreHeldAndNotReleased() {
        Set<String> edges = IntStream.range(0, 20_000)
                .mapToObj(n -> new CanonicalJson("edge " + n).hash())
                .collect(Collectors.toSet());
        Ledger stored = withEdges(edges);

        DeletionBrake read = HubLedgerCodec.brakes(stored).of(DeletionBrakes.ADMINS);

        assertThat(stored.value("brake").length()).isLessThan(128 * 1024);
        assertThat(edges).allMatch(read.held()::hasEdge);
        assertThat(edges).filteredOn(read.released()::hasEdge).hasSize(1000);
    }

    @Test
    void damageIsNamed() {
        assertThatThrownBy(() -> HubLedgerCodec.brakes(STORED.withValue("brake", "{")))
                .hasMessageContaining("'brake' is not JSON");
    }
}
