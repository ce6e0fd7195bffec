package dev.drover.itest.daemon;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.DroverProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests leader election between two Drover processes on one hub. */
@Tag("slow")
class StandbyIT extends FleetTestBase {
    private DroverProcess second;
    private ObjectRef lease;

    @BeforeEach
    void deliver() {
        second = new DroverProcess(hub.kubeconfig());
        lease = new ObjectRef(
                "coordination.k8s.io/v1", "Lease", "drover-system", hub.uid(ObjectRef.ofNamespace("kube-system")));
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Applied");
    }

    @AfterEach
    void endSecond() {
        second.kill();
    }

    private JsonNode claim() {
        return hub.get(lease).path("spec");
    }

    private static void awaitLeading(DroverProcess process, boolean isLeading) {
        eventually(() -> assertThat(metric(process, "drover_leader")).isEqualTo(isLeading ? 1 : 0));
    }

    private static double metric(DroverProcess process, String name) {
        List<String> lines = process.get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name))
                .toList();
        assertThat(lines).as(name).isNotEmpty();
        return lines.stream()
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    /** The process that holds the Lease, among those that this test started. */
    private long leaderPid() {
        String port = claim().path("holderIdentity").asText().replaceFirst(".*:", "");
        return ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").endsWith("--http-port " + port))
                .findFirst()
                .orElseThrow()
                .pid();
    }

    private static void signal(long pid, String name) {
        new ChildProcess(Stream.of("/bin/sh", "-c", "kill -" + name + " " + pid), Map.of())
                .awaitExit()
                .orFail();
    }

    @Test
    void aStandbyTakesOverFromAFrozenLeaderWhichWakesToWriteNothingAndGetsTheLeaseBackOnAStop() {
        second.start();
        assertThat(second.get("/healthz").code()).isEqualTo(200);
        eventually(() -> assertThat(second.log())
                .contains("Standing by, since " + claim().path("holderIdentity").asText()));
        assertThat(claim().path("leaseDurationSeconds").asInt()).isEqualTo(15);
        letDroverCatchUp();
        assertThat(second.get("/metrics").body()).doesNotContain("drover_edge_requests", "drover_status_writes");

        ObjectRef added = settings.named("added");
        long first = leaderPid();
        signal(first, "STOP");
        String uid;
        Map<String, Long> writes;
        try {
            // The frozen process will wake to a backlog in which this is wanted, and to a copy that it has not seen.
            hub.apply(settings, "data: {colour: green}");
            hub.apply(settings, BLUE);
            hub.apply(added, RED);
            awaitOn(added, edge1, edge2);
            awaitField(edge1, settings, "/data/colour", "blue");
            awaitTrue(policy, "Applied");
            uid = edge1.uid(added);
            writes = edge1.writes("");
        } finally {
            signal(first, "CONT");
        }
        eventually(() -> assertThat(drover.log()).contains("No longer leading", "Standing by"));
        assertThat(edge1.writes("").get("configmaps")).isEqualTo(writes.get("configmaps"));

        JsonNode holder = claim().path("holderIdentity");
        second.process().terminate();
        assertThat(second.process().awaitExit().code()).isZero();
        assertThat(claim().path("holderIdentity")).isNotEqualTo(holder);
        awaitLeading(drover, true);
        hub.apply(settings, RED);
        awaitField(edge1, settings, "/data/colour", "red");
        assertThat(edge1.uid(added)).isEqualTo(uid);
        assertThat(drover.log() + second.log()).doesNotContain("ERROR", "\tat ");
    }

    @Test
    void aProcessThatIsKilledAndRestartedInPlaceNeverStandsBy() {
        JsonNode before = claim();
        drover.clearLog();
        drover.restart();
        assertThat(drover.log()).contains("Running").doesNotContain("Standing by");
        assertThat(claim().path("holderIdentity")).isEqualTo(before.path("holderIdentity"));
        assertThat(claim().path("leaseTransitions")).isEqualTo(before.path("leaseTransitions"));
    }

    @Test
    void aLeaseThatIsDeletedOrRolledBackStartsANewTermThatLeavesNothingOfTheOld() throws IOException {
        String past = Instant.now().minus(Duration.ofHours(1)).toString().replaceFirst("(\\.\\d+)?Z", ".000000Z");
        awaitNewTerm(() -> hub.delete(lease));
        long threads = count("task");
        long files = count("fd");
        awaitNewTerm(() -> hub.patch(lease, "spec: {renewTime: '" + past + "'}"));
        awaitNewTerm(() -> hub.delete(lease));

        hub.apply(settings, BLUE);
        awaitField(edge1, settings, "/data/colour", "blue");
        // A term as leader takes over 20 threads and 60 sockets. Pools that fill on demand account for the margins.
        eventually(() -> assertThat(count("task")).isLessThan(threads + 8));
        eventually(() -> assertThat(count("fd")).isLessThan(files + 30));
    }

    private void awaitNewTerm(Runnable cause) {
        drover.clearLog();
        cause.run();
        eventually(
                () -> assertThat(drover.log()).containsSubsequence("No longer leading", "Running", "edge-1 is Ready"));
        eventually(() -> assertThat(drover.get("/readyz").code()).isEqualTo(200));
    }

    private long count(String what) throws IOException {
        try (Stream<Path> entries = Files.list(Path.of("/proc", String.valueOf(leaderPid()), what))) {
            return entries.count();
        }
    }

    @Test
    void aStandbyRefusesABrokenRoute(@TempDir Path routes) throws IOException {
        Files.writeString(
                routes.resolve("bad.yaml"), "- from: {uri: 'direct:drover-transform', steps: [{to: 'nowhere:x'}]}");
        ChildProcess.Exit exit = ChildProcess.drover(
                        List.of("run", "--kubeconfig", hub.kubeconfig(), "--http-port", 0, "--routes", routes),
                        Map.of())
                .awaitExit();
        assertThat(exit.code()).isNotZero();
        assertThat(exit.err()).contains("bad.yaml", "nowhere:").doesNotContain("Standing by");
    }
}
