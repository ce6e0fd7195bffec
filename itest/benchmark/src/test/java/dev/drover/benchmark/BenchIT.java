package dev.drover.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.benchmark.workload.JsonBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs tiny benchmarks, to keep the benchmark and its simulator in step with Drover. It checks counts, not speed. */
@DisabledIfEnvironmentVariable(named = "KUBE_BACKEND", matches = "k3s", disabledReason = "needs local processes")
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class BenchIT {
    private static JsonNode measure(Path folder, String... arguments) throws IOException {
        Path file = folder.resolve("figures.json");
        int code = BenchmarkMain.run(
                Stream.concat(Stream.of(arguments), Stream.of("--json=" + file)).toArray(String[]::new));
        assertThat(code).isZero();
        return JsonBytes.parse(Files.readString(file));
    }

    @Test
    void droverWritesEachCopyOnceOverOneConnectionAndNothingWhenEdgesReturn(@TempDir Path folder) throws IOException {
        JsonNode figures = measure(
                folder,
                "fanout",
                "return",
                "--edges=4",
                "--objects=10",
                "--edits=1",
                "--idle=0",
                "--quiet=1",
                "--patience=120",
                "--set=drover.edge.unreachable-after=3s");

        assertThat(figures.at("/fanout: copies reported ready/drover").asInt()).isEqualTo(44);
        assertThat(figures.at("/fanout: edge writes/baseline").asInt()).isEqualTo(44);
        // Each edge's ledger gains three kinds.
        assertThat(figures.at("/fanout: edge writes/drover").asInt()).isBetween(44, 44 + 4 * 3);
        assertThat(figures.at("/fanout: new connections/drover").asInt(-1)).isZero();
        assertThat(figures.at("/return: edge writes/drover").asInt(-1)).isZero();
    }

    @Test
    void aRevisionTakesOnePackAndAHealthyRolloutWritesEachEdgeOnceAndWarnsOfNothing(@TempDir Path folder)
            throws IOException {
        JsonNode figures = measure(
                folder,
                "revisions",
                "rollout",
                "--edges=4",
                "--objects=10",
                "--revision-objects=10",
                "--edits=1",
                "--quiet=1",
                "--patience=120",
                "--floor-java=-XX:+UseSerialGC");

        assertThat(figures.at("/revisions: 2 to 10, writes of revision packs/drover")
                        .asInt())
                .isEqualTo(1);
        assertThat(figures.at("/revisions: 2 to 10, writes to store one/drover").asInt())
                .isBetween(2, 5);
        for (String rollout : new String[] {"/rollout: at once, ", "/rollout: by tenths, "}) {
            assertThat(figures.at(rollout + "edge writes/baseline").asInt()).isEqualTo(2);
            assertThat(figures.at(rollout + "edge writes/drover").asInt()).isEqualTo(4);
            assertThat(figures.at(rollout + "writes of revision packs/drover").asInt())
                    .isEqualTo(1);
            assertThat(figures.at(rollout + "writes of the counter/drover").asInt())
                    .isPositive();
            assertThat(figures.at(rollout + "writes of anything else/drover").asInt(-1))
                    .isZero();
            assertThat(figures.at(rollout + "Warning Events of the policy/drover")
                            .asInt(-1))
                    .isZero();
        }
    }

    @Test
    void theGatewaySendsEachObjectOnceAndNothingAgainAfterARestart(@TempDir Path folder) throws IOException {
        Path plot = folder.resolve("plot.svg");
        JsonNode figures = measure(
                folder,
                "gateway",
                "--gateway-edges=12",
                "--objects=10",
                "--gateway-edits=1",
                "--idle=1",
                "--quiet=2",
                "--patience=120",
                "--get",
                "--plot=" + plot);

        assertThat(figures.at("/gateway, 12: get of the Deployments, rows/drover")
                        .asInt())
                .isEqualTo(12);
        assertThat(figures.at("/gateway, 12: fan-out, objects sent/drover").asInt())
                .isEqualTo(12 * 11);
        assertThat(figures.at("/gateway, 12: an edit, most bytes per edge beyond the object/drover")
                        .asInt())
                .isBetween(1, 2048);
        for (String none : List.of(
                "at rest, hub writes but Leases", "restart, copies sent again", "restart, EdgeClusters rewritten")) {
            assertThat(figures.at("/gateway, 12: " + none + "/drover").asInt(-1))
                    .as(none)
                    .isZero();
        }
        assertThat(plot).content().contains("Fan-out, s", ">12<");
    }

    @Test
    void anEditRewritesOneWorkAndTheIndexOfEachMailboxAndAnIdleFleetOnlyLeases(@TempDir Path folder)
            throws IOException {
        JsonNode figures = measure(
                folder,
                "mailboxes",
                "agent",
                "--edges=3",
                "--objects=40",
                "--agent-objects=10",
                "--edits=1",
                "--idle=1",
                "--quiet=1",
                "--patience=120",
                "--set=drover.edge.unreachable-after=8s",
                "--floor-java=-XX:+UseSerialGC");

        assertThat(figures.at("/mailboxes: copies reported ready/drover").asInt())
                .isEqualTo(3 * 41);
        assertThat(figures.at("/mailboxes: fill, writes of manifestworks/drover")
                        .asInt())
                .isGreaterThan(3);
        assertThat(figures.at("/mailboxes: an edit, writes of manifestworks/drover")
                        .asInt())
                .isEqualTo(3);
        assertThat(figures.at("/mailboxes: an edit, writes of mailboxindexes/drover")
                        .asInt())
                .isEqualTo(3);
        assertThat(figures.at("/mailboxes: idle writes but Leases/drover").asInt(-1))
                .isZero();
        assertThat(figures.at("/agent: copies reported ready/drover").asInt()).isEqualTo(11);
    }

    @Test
    void everyTeamsEditsArriveBesideOtherTeams(@TempDir Path folder) throws IOException {
        JsonNode figures =
                measure(folder, "teams", "--teams=3", "--team-edits=1", "--idle=0", "--quiet=1", "--patience=120");

        assertThat(figures.at("/teams: copies applied/drover").asInt()).isEqualTo(30);
        assertThat(figures.path("teams: edit of an object, p50, ms").has("ratio"))
                .isTrue();
        assertThat(figures.path("teams: edit of the policy, p50, ms").has("ratio"))
                .isTrue();
    }

    @Test
    void onRealEdgesEachCopyArrivesAndGoesAndARestartWritesNothing(@TempDir Path folder) throws IOException {
        JsonNode figures = measure(
                folder, "real", "--real-edges=1", "--real-objects=10", "--real-edits=2", "--quiet=1", "--patience=120");

        assertThat(figures.at("/real: copies delivered/baseline").asInt()).isEqualTo(10);
        assertThat(figures.at("/real: copies delivered/drover").asInt()).isEqualTo(10);
        assertThat(figures.at("/real: edge writes caused by the restart/drover").asInt(-1))
                .isZero();
        assertThat(figures.path("real: withdrawal, less Drover's grace period, s")
                        .has("ratio"))
                .isTrue();
    }
}
