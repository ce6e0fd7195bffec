package dev.drover.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.scenario.AgentScenario;
import dev.drover.benchmark.scenario.BenchEnvironment;
import dev.drover.benchmark.scenario.BenchFleet;
import dev.drover.benchmark.scenario.BenchOptions;
import dev.drover.benchmark.scenario.BenchOptions.Scenario;
import dev.drover.benchmark.scenario.BenchOptions.Side;
import dev.drover.benchmark.scenario.BenchReport;
import dev.drover.benchmark.scenario.DisturbanceScenarios;
import dev.drover.benchmark.scenario.DroverUnderTest;
import dev.drover.benchmark.scenario.FanOutScenarios;
import dev.drover.benchmark.scenario.FloorClient;
import dev.drover.benchmark.scenario.GatewayScenario;
import dev.drover.benchmark.scenario.GetScenario;
import dev.drover.benchmark.scenario.MailboxScenario;
import dev.drover.benchmark.scenario.RealEdgeScenario;
import dev.drover.benchmark.scenario.RolloutScenarios;
import dev.drover.benchmark.scenario.TeamScenario;
import dev.drover.benchmark.simulator.SimulatorClient;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * Parses the command line of {@code itest/bench} and runs the chosen scenarios. A missed target is only reported, but a
 * fleet that does not converge fails the run.
 */
@Command(
        name = "itest/bench",
        sortOptions = false,
        usageHelpWidth = 110,
        description = "Measures Drover beside the floor, with a real hub and simulated or real edges.")
public final class BenchmarkMain implements Callable<Integer> {
    private static final int WARM_UP_EDGES = 100;

    @Mixin
    private final BenchOptions options = new BenchOptions();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    private boolean wantsHelp;

    @Spec
    private CommandSpec spec;

    public static void main(String[] arguments) {
        System.exit(run(arguments));
    }

    static int run(String... arguments) {
        return new CommandLine(new BenchmarkMain())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments);
    }

    @Override
    public Integer call() throws IOException {
        if (options.edges < 2
                || IntStream.of(
                                options.objects,
                                options.agentObjects,
                                options.edits,
                                options.quietSeconds,
                                options.gatewayEdits,
                                Collections.min(options.gatewayEdges))
                        .anyMatch(count -> count < 1)) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--edges must be at least 2, and --objects, --agent-objects, --edits, --quiet, --gateway-edges"
                            + " and --gateway-edits at least 1");
        }
        if (options.realEdges < 1
                || options.realEdges > Sandbox.MAX_EDGES
                || options.realObjects < 1
                || options.realEdits < 1) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--real-edges must be from 1 to " + Sandbox.MAX_EDGES
                            + ", and --real-objects and --real-edits at least 1");
        }
        if (options.teamEdges < 1
                || options.teamEdges > Sandbox.MAX_EDGES
                || options.teams < 1
                || options.teamEdits < 1) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--team-edges must be from 1 to " + Sandbox.MAX_EDGES
                            + ", and --teams and --team-edits at least 1");
        }
        if (options.revisionObjects < 1 || (options.includes(Scenario.ROLLOUT) && options.objects < 10)) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--revision-objects must be at least 1, and --objects at least 10 for 'rollout'");
        }
        Path runs = Files.createDirectories(options.project.resolve("itest/target/bench"));
        Path folder = Files.createTempDirectory(runs, "run-");
        BenchReport report = new BenchReport();
        report.note("logs are in " + folder);
        try (BenchEnvironment bench = new BenchEnvironment(options, folder, report)) {
            if (options.includes(Scenario.MAILBOXES)) {
                new MailboxScenario(bench).measure();
            }
            if (options.includes(Scenario.AGENT)) {
                new AgentScenario(bench).measure();
            }
            if (options.includes(Scenario.REAL)) {
                RealEdgeScenario.measure(bench);
            }
            if (options.includes(Scenario.GATEWAY)) {
                GatewayScenario.measure(bench);
            }
            if (options.includes(Scenario.TEAMS)) {
                TeamScenario.measure(bench);
            }
            if (options.needsSimulator()) {
                warmUp(bench);
                measure(bench);
            }
        } finally {
            report.printTable();
            if (options.json != null) {
                Files.writeString(options.json, report.toJson().toPrettyString() + "\n");
            }
        }
        return 0;
    }

    /** Warms up the simulator's JIT compiler, so that the first subject to be measured does not pay for that. */
    private void warmUp(BenchEnvironment bench) {
        bench.report().note(options.objects + " objects to " + options.edges + " simulated edges");
        bench.report().note("Drover's Java flags are " + bench.launcher().javaFlags(options.java));
        SimulatorClient.Edges edges = bench.simulator().all().first(Math.min(options.edges, WARM_UP_EDGES));
        List<ObjectNode> objects = new ArrayList<>(List.of(BenchWorkload.namespace(BenchFleet.NAMESPACE)));
        objects.addAll(new BenchWorkload(BenchFleet.NAMESPACE, options.objects).objects());
        try (FloorClient floor = new FloorClient(bench, edges, objects)) {
            CompletableFuture<?> delivered = edges.whenEachHolds(BenchFleet.NAMESPACE, options.objects);
            floor.fanOut();
            floor.process().await(options.timeout(), () -> {
                floor.requireHealthy();
                return delivered.isDone();
            });
        }
        bench.report().note("the simulator is warm");
    }

    private void measure(BenchEnvironment bench) throws IOException {
        FanOutScenarios fanOuts = new FanOutScenarios(bench);
        Optional<FanOutScenarios.Cost> full = onOneFleet(bench, fanOuts);
        if (options.includes(Scenario.DELAY)) {
            fanOuts.delay();
        }
        full.filter(cost -> options.includes(Scenario.GROWTH)).ifPresent(fanOuts::growth);
        full.filter(cost -> options.includes(Scenario.FAULTS)).ifPresent(fanOuts::faults);
        if (options.includes(Scenario.OVERTAKE) && options.includes(Side.DROVER)) {
            new DisturbanceScenarios(bench).editDuringFanOut();
        }
        if (options.includes(Scenario.REVISIONS) && options.includes(Side.DROVER)) {
            new RolloutScenarios(bench).storeRevisions();
        }
        if (options.includes(Scenario.ROLLOUT) && options.includes(Side.DROVER)) {
            new RolloutScenarios(bench).rollOut();
        }
        if (options.includes(Scenario.GET) && options.includes(Side.DROVER)) {
            GetScenario.measurePushEdges(bench);
        }
    }

    /** Measures the plain fan-out, which other scenarios are compared with, and the scenarios that continue from it. */
    private Optional<FanOutScenarios.Cost> onOneFleet(BenchEnvironment bench, FanOutScenarios fanOuts) {
        boolean needsDrover = options.includes(Side.DROVER)
                && EnumSet.complementOf(EnumSet.of(
                                Scenario.DELAY, Scenario.OVERTAKE, Scenario.REVISIONS, Scenario.ROLLOUT, Scenario.GET))
                        .stream()
                        .anyMatch(each -> options.includes(each) && !BenchOptions.WITHOUT_SIMULATOR.contains(each));
        if (!needsDrover && !options.includes(Scenario.FANOUT)) {
            return Optional.empty();
        }
        try (BenchFleet fleet = new BenchFleet(bench, bench.simulator().all(), Duration.ZERO)) {
            if (options.includes(Scenario.FANOUT)) {
                fanOuts.measureFloor("fanout", fleet);
            }
            return needsDrover ? Optional.of(withDrover(bench, fanOuts, fleet)) : Optional.empty();
        }
    }

    private FanOutScenarios.Cost withDrover(BenchEnvironment bench, FanOutScenarios fanOuts, BenchFleet fleet) {
        try (DroverUnderTest drover = fleet.startDrover()) {
            FanOutScenarios.Cost cost = fanOuts.measureDrover("fanout", fleet, drover);
            if (options.includes(Scenario.FANOUT)) {
                fanOuts.timeEdits("fanout", fleet, drover, BenchReport.Row::drover);
                fanOuts.measureFootprint(fleet, drover);
            }
            if (options.includes(Scenario.RETURN)) {
                new DisturbanceScenarios(bench).reconnectAllEdges(fleet, drover);
            }
            if (options.includes(Scenario.POLICIES)) {
                new DisturbanceScenarios(bench).manyPolicies(fleet, drover);
            }
            return cost;
        }
    }
}
