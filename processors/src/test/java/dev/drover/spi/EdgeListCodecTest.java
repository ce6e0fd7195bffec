package dev.drover.spi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.GoldenFiles;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.placement.rules.Overlap;
import dev.drover.status.rules.PolicyStatus;
import dev.drover.status.rules.RolloutStatusCodec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EdgeListCodecTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final List<String> FLEET = edges(10_000);

    private final Dialect dialect = new DroverDialect();

    private static List<String> edges(int count) {
        return IntStream.range(0, count).mapToObj("shop-%05d"::formatted).toList();
    }

    private static HubObject policyWith(ObjectNode status) {
        return Fixtures.hubObject("Propagation.drover.dev//shop", "spec: {rollout: {}}\nstatus: " + status);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1000, 1001, 50_000})
    void theFirstThousandAreListedAndAllAreReadBack(int count) {
        ObjectNode status = Json.object();

        EdgeListCodec.putNames(status, "clusters", Set.copyOf(edges(count)));

        assertThat(Json.strings(status.path("clusters"))).isEqualTo(edges(Math.min(count, 1000)));
        assertThat(status.has("clustersRest")).isEqualTo(count > 1000);
        assertThat(status.at("/clustersRest/count").asInt()).isEqualTo(Math.max(0, count - 1000));
        assertThat(EdgeListCodec.names(status, "clusters")).isEqualTo(edges(count));
    }

    /** Another zlib may pack the same lines into other bytes, so only the reading is pinned. */
    @Test
    void theStoredFormIsRead() {
        ObjectNode status = GoldenFiles.read("packed-edges");

        assertThat(EdgeListCodec.names(status, "clusters")).containsExactly("a", "b", "c");
        assertThat(EdgeListCodec.values(status, "soakingSince"))
                .isEqualTo(Map.of("a", "2026-01-01T00:00:00Z", "b", "2026-01-01T00:00:07Z"));
    }

    @Test
    void anEarlierReleasesListOfEveryEdgeIsASavedChoice() {
        ObjectNode status = Json.object();
        FLEET.forEach(status.putArray("clusters")::add);

        assertThat(dialect.isSaved(policyWith(status), new PlacementDecision.Chosen(Set.copyOf(FLEET))))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"not base64!", "bm90IGd6aXA=", "H4sIAAAAAAAC/0vi"})
    void aDamagedRestLeavesTheListedEdges(String packed) {
        ObjectNode status = GoldenFiles.read("packed-edges");
        status.withObjectProperty("clustersRest").put("gzip", packed);

        assertThat(EdgeListCodec.names(status, "clusters")).containsExactly("a");
    }

    @Test
    void aSmallerChoiceRemovesTheRest() {
        ObjectNode patch = dialect.decisionAsStatus(new PlacementDecision.Chosen(Set.of("a")));

        assertThat(patch).isEqualTo(Json.parse("{\"clusters\": [\"a\"], \"clustersRest\": null}"));
    }

    @Test
    void aRestartGetsBackTheChoiceTheOverlapsAndTheRolloutOfTenThousandEdges() {
        PlacementDecision decision = new PlacementDecision.Chosen(Set.copyOf(FLEET));
        List<Overlap> overlaps = List.of(new Overlap(NOW, FLEET.subList(0, 2000), FLEET.subList(2000, 4000)));
        Map<String, Instant> soaks =
                IntStream.range(0, 5000).boxed().collect(Collectors.toMap(FLEET::get, n -> NOW.plusSeconds(n % 60)));
        RolloutProgress progress = new RolloutProgress(
                "0123abcd",
                1,
                1,
                5000,
                FLEET.subList(0, 9000),
                FLEET.subList(0, 5000),
                soaks,
                OptionalLong.of(9),
                List.of(),
                FLEET.subList(7000, 9000),
                Optional.empty());
        RolloutSummary rollout = new RolloutSummary(
                Optional.of(progress),
                RevisionHistory.EMPTY,
                Map.of(),
                Set.of(),
                List.of(),
                Optional.empty(),
                Optional.empty());
        ObjectNode saved = dialect.decisionAsStatus(decision);
        Overlap.putInto(saved, overlaps);

        ObjectNode status = PolicyStatus.of(
                policyWith(saved), new PolicySummary(decision, 1, 1, 1, 1, null, List.of(), Set.of(), rollout), NOW);

        assertThat(PlacementDecision.savedIn(policyWith(status))).isEqualTo(decision.edges());
        assertThat(Overlap.savedIn(policyWith(status))).isEqualTo(overlaps);
        assertThat(RolloutStatusCodec.read(status)).contains(progress);
        assertThat(progress.hasPassed("shop-08999", 1)).isFalse();
        assertThat(progress.hasPassed("shop-09000", 1)).isTrue();
        assertThat(Json.write(status).length()).isLessThan(256 * 1024);
    }
}
