package dev.drover.itest.convergence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.convergence.generator.StepGenerator;
import dev.drover.itest.convergence.model.JobResult;
import dev.drover.itest.convergence.model.TestBrakeLimits;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.oracle.CheckResults.Coverage;
import dev.drover.itest.convergence.oracle.ObservedFleet;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullModeExtension;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Runs random steps on a fleet of its own, and checks the result against a model. docs/development.md tells how to run
 * and replay the test.
 */
@NeedsProcessBackend
@Tag("slow")
class ConvergenceIT {
    private static final long USUAL_SEED = 9816;
    private static final int USUAL_STEPS = 130;
    private static final List<String> EDGES = List.of("edge-1", "edge-2", "edge-3");
    private static final List<String> USUAL_PULL_EDGES = List.of("edge-2", "edge-3");
    private static final String USUAL_GATEWAY_EDGE = "edge-3";
    private static final int STEPS_SHOWN = 70;

    private final long seed = number("convergence.seed", USUAL_SEED);
    private final int stepCount = Math.toIntExact(number("convergence.steps", USUAL_STEPS));
    private final int calmRounds = Math.toIntExact(number("convergence.calm", 0));
    private final List<String> pullEdges = PullModeExtension.pullEdgesProperty().orElse(USUAL_PULL_EDGES);
    private final List<String> journal = new ArrayList<>();

    @Test
    void theFleetConvergesWhateverHappens() throws IOException {
        assertThat(stepCount).as("convergence.steps").isGreaterThanOrEqualTo(50);
        assertThat(calmRounds).as("convergence.calm").isBetween(0, 1000);
        Path folder = Files.createDirectories(ChildProcess.PROJECT.resolve("itest/target/convergence/" + seed));
        List<String> gatewayEdges =
                pullEdges.stream().filter(USUAL_GATEWAY_EDGE::equals).toList();
        try (TestFleet fleet =
                        new TestFleet(EDGES.size(), PullModeExtension.transports(pullEdges, gatewayEdges, false));
                ProxiedAgents agents = new ProxiedAgents(fleet)) {
            try {
                play(new ConvergenceRun(fleet, agents, TestBrakeLimits.of(seed, EDGES.size())));
            } catch (AssertionError | RuntimeException failure) {
                saveObjects(fleet, folder, failure);
                throw new AssertionError(report(failure, folder), failure);
            } finally {
                Files.write(folder.resolve("steps.log"), journal);
                Files.writeString(folder.resolve("drover.log"), fleet.drover.log());
                for (Map.Entry<TestCluster, AgentProcess> each : fleet.agents().entrySet()) {
                    Files.writeString(
                            folder.resolve("agent-" + each.getKey() + ".log"),
                            each.getValue().log());
                }
            }
        }
    }

    @Test
    void theSeedAloneFixesTheSteps() {
        List<TestStep> shorter =
                StepGenerator.of(seed, 500, calmRounds, EDGES, pullEdges).subList(0, 500);

        assertThat(StepGenerator.of(seed, 900, calmRounds, EDGES, pullEdges))
                .startsWith(shorter.toArray(TestStep[]::new));
        assertThat(StepGenerator.of(seed + 1, 500, calmRounds, EDGES, pullEdges).subList(0, 500))
                .isNotEqualTo(shorter);
    }

    @Test
    void theUsualRunHasEveryKindOfDisruption() {
        assertThat(usualRun())
                .contains(new TestStep.Stop(StepGenerator.DROVER), new TestStep.Stop(StepGenerator.HUB))
                .hasAtLeastOneElementOfType(TestStep.AwaitUnreachable.class)
                .hasAtLeastOneElementOfType(TestStep.LoseLedger.class)
                .hasAtLeastOneElementOfType(TestStep.Restore.class)
                .hasAtLeastOneElementOfType(TestStep.IdleRelease.class);
        assertThat(usualRun().toString())
                .contains(Stream.of(TestStep.Isolation.values()).map(Enum::name).toList())
                .contains(Stream.of(JobResult.values()).map(Enum::name).toList())
                .contains(TestStep.EdgeActionType.EXPIRE_AN_ENDED_JOB.name());
    }

    @Test
    void theUsualRunHasEveryFieldOfAPolicy() {
        assertThat(usualRun().toString())
                .contains("spreadBy", "failoverAfter: 1s", "tolerateUnreachable", "Divide", "edgeOwned", "dependencies")
                .contains("merge:", "patch:", "substitute", "after:", "waves", "maxInFlight", "windows", "approve");
    }

    private static List<TestStep> usualRun() {
        return StepGenerator.of(USUAL_SEED, USUAL_STEPS, 0, EDGES, USUAL_PULL_EDGES);
    }

    private void play(ConvergenceRun run) {
        for (TestStep step : StepGenerator.of(seed, stepCount, calmRounds, EDGES, pullEdges)) {
            String line = "%s %4d %s".formatted(Instant.now(), journal.size() + 1, step);
            journal.add(line);
            if (!run.play(step)) {
                journal.set(journal.size() - 1, line + " (no effect)");
            }
            if (step instanceof TestStep.Checkpoint) {
                System.out.printf(
                        "%s Seed %d has passed step %d: %s%n", Instant.now(), seed, journal.size(), run.coverage);
            }
        }
        assertThat(run.coverage.keySet())
                .as("what the run came across")
                .contains(
                        Coverage.DELIVERED,
                        Coverage.COMPARED,
                        Coverage.KEPT_ITS_UID,
                        Coverage.DELETED,
                        Coverage.UNMANAGED_UNTOUCHED)
                .contains(Coverage.POLICY_STATUS, Coverage.WORKLOAD_STATUS)
                .contains(Coverage.AWAITED_A_WINDOW, Coverage.AWAITED_APPROVAL, Coverage.NEW_EDGE_GOT_A_PASSED_REVISION)
                .contains(Coverage.REPAIRED_TO_A_REVISION, Coverage.NOT_REVIVED, Coverage.UNDONE, Coverage.RESUMED)
                .contains(Coverage.UNDO_OUTLASTED_A_CHANGE, Coverage.UNDO_ENDED_BY_A_CHANGE);
    }

    /** Saves the test's objects, the ledgers and the mailboxes, one to a line. Saves nothing if a server is down. */
    private static void saveObjects(TestFleet fleet, Path folder, Throwable failure) throws IOException {
        try {
            List<String> lines = new ArrayList<>();
            ObservedFleet snapshot = ObservedFleet.of(fleet);
            snapshot.hub().forEach((ref, object) -> lines.add(ref + " on hub: " + object));
            snapshot.edges().forEach((copyId, object) -> lines.add(copyId + ": " + object));
            for (TestCluster cluster :
                    Stream.concat(Stream.of(fleet.hub), fleet.edges.stream()).toList()) {
                cluster.listLike(TestKind.CONFIG_MAP.ref("drover-system", ""))
                        .forEach(ledger -> lines.add("Ledger on " + cluster + ": " + ledger));
            }
            for (TestCluster edge : fleet.agents().keySet()) {
                Stream.of(
                                ObjectRef.ofIndex(edge.name()),
                                ObjectRef.ofWork(edge.name(), 0),
                                ObjectRef.ofAgentLease(edge.name()))
                        .flatMap(kind -> fleet.hub.listLike(kind).stream())
                        .forEach(part -> lines.add("Mailbox of " + edge + ": " + part));
            }
            Files.write(folder.resolve("objects.log"), lines.stream().sorted().toList());
        } catch (AssertionError | RuntimeException unreadable) {
            failure.addSuppressed(unreadable);
        }
    }

    private String report(Throwable failure, Path folder) {
        return """
                Seed %d failed at step %d. %s
                The last steps:
                %s
                All steps and the logs are in %s. To replay:
                mvn verify -pl itest -am -Dtest=NONE -Dsurefire.failIfNoSpecifiedTests=false -Dit.test=ConvergenceIT \
                -Dconvergence.seed=%d -Dconvergence.steps=%d -Dconvergence.calm=%d -Dit.pull=%s -Dit.transport=%s
                """.formatted(
                        seed,
                        journal.size(),
                        failure.getMessage(),
                        String.join("\n", journal.subList(Math.max(0, journal.size() - STEPS_SHOWN), journal.size())),
                        folder,
                        seed,
                        stepCount,
                        calmRounds,
                        String.join(",", pullEdges),
                        PullModeExtension.transportProperty());
    }

    private static long number(String property, long usual) {
        String text = System.getProperty(property, String.valueOf(usual));
        assertThat(text).as("%s is a whole number", property).matches("-?\\d{1,18}");
        return Long.parseLong(text);
    }
}
