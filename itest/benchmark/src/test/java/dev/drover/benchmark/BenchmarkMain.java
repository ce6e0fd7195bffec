package dev.drover.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.scenario.AgentScenario;
import dev.drover.benchmark.scenario.BaselineClient;
import dev.drover.benchmark.scenario.BenchEnvironment;
import dev.drover.benchmark.scenario.BenchFleet;
import dev.drover.benchmark.scenario.BenchOptions;
import dev.drover.benchmark.scenario.BenchOptions.Scenario;
import dev.drover.benchmark.scenario.BenchOptions.Side;
import dev.drover.benchmark.scenario.BenchReport;
import dev.drover.benchmark.scenario.BenchWorkload;
import dev.drover.benchmark.scenario.DisturbanceScenarios;
import dev.drover.benchmark.scenario.DroverUnderTest;
import dev.drover.benchmark.scenario.FanOutScenarios;
import dev.drover.benchmark.scenario.MailboxScenario;
import dev.drover.benchmark.simulator.SimulatorClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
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

/** The fleet benchmark, which {@code itest/bench} runs. A missed target is a figure; not converging is a failure. */
@Command(
        name = "itest/bench",
        sortOptions = false,
        usageHelpWidth = 110,
        description = "Measures Drover beside the floor, with a real hub and simulated edges.")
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
                || IntStream.of(options.objects, options.agentObjects, options.edits, options.quietSeconds)
                        .anyMatch(count -> count < 1)) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--edges must be at least 2, and --objects, --agent-objects, --edits and --quiet at least 1");
        }
        Path runs = Files.createDirectories(options.project.resolve("itest/target/bench"));
        Path folder = Files.createTempDirectory(runs, "run-");
        BenchReport report = new BenchReport();
        report.note(options.objects + " objects to " + options.edges + " simulated edges; logs are in " + folder);
        try (BenchEnvironment rig = new BenchEnvironment(options, folder, report)) {
            if (options.includes(Scenario.MAILBOXES)) {
                new MailboxScenario(rig).measure();
            }
            if (options.includes(Scenario.AGENT)) {
                new AgentScenario(rig).measure();
            }
            if (options.includesPush()) {
                warmUp(rig);
                measure(rig);
            }
        } finally {
            report.printTable();
            if (options.json != null) {
                Files.writeString(options.json, report.toJson().toPrettyString() + "\n");
            }
        }
        return 0;
    }

    /** Otherwise the first contender would pay for compiling the simulator. */
    private void warmUp(BenchEnvironment rig) {
        rig.report().note("the Java flags are " + rig.launcher().javaFlags());
        SimulatorClient.Edges edges = rig.simulator().all().first(Math.min(options.edges, WARM_UP_EDGES));
        List<ObjectNode> objects = new ArrayList<>(List.of(BenchWorkload.namespace(BenchFleet.NAMESPACE)));
        objects.addAll(new BenchWorkload(BenchFleet.NAMESPACE, options.objects).objects());
        try (BaselineClient floor = new BaselineClient(rig, edges, objects)) {
            CompletableFuture<?> delivered = edges.holding(BenchFleet.NAMESPACE, options.objects);
            floor.fanOut();
            floor.program().await(options.patience(), () -> {
                floor.requireWell();
                return delivered.isDone();
            });
        }
        rig.report().note("the simulator is warm");
    }

    private void measure(BenchEnvironment rig) {
        FanOutScenarios fanOuts = new FanOutScenarios(rig);
        Optional<FanOutScenarios.Cost> full = onOneFleet(rig, fanOuts);
        if (options.includes(Scenario.DELAY)) {
            fanOuts.delay();
        }
        full.filter(cost -> options.includes(Scenario.GROWTH)).ifPresent(fanOuts::growth);
        full.filter(cost -> options.includes(Scenario.FAULTS)).ifPresent(fanOuts::faults);
        if (options.includes(Scenario.OVERTAKE) && options.includes(Side.DROVER)) {
            new DisturbanceScenarios(rig).overtake();
        }
    }

    /** The plain fan-out, which others are compared with, and the scenarios that start where it ends. */
    private Optional<FanOutScenarios.Cost> onOneFleet(BenchEnvironment rig, FanOutScenarios fanOuts) {
        boolean needsDrover = options.includes(Side.DROVER)
                && EnumSet.complementOf(EnumSet.of(Scenario.DELAY, Scenario.OVERTAKE)).stream()
                        .anyMatch(each -> options.includes(each) && !BenchOptions.PULL.contains(each));
        if (!needsDrover && !options.includes(Scenario.FANOUT)) {
            return Optional.empty();
        }
        try (BenchFleet stage = new BenchFleet(rig, rig.simulator().all(), Duration.ZERO)) {
            if (options.includes(Scenario.FANOUT)) {
                fanOuts.floor("fanout", stage);
            }
            return needsDrover ? Optional.of(withDrover(rig, fanOuts, stage)) : Optional.empty();
        }
    }

    private FanOutScenarios.Cost withDrover(BenchEnvironment rig, FanOutScenarios fanOuts, BenchFleet stage) {
        try (DroverUnderTest drover = stage.startDrover()) {
            FanOutScenarios.Cost cost = fanOuts.drover("fanout", stage, drover);
            if (options.includes(Scenario.FANOUT)) {
                fanOuts.timeEdits("fanout", stage, drover, BenchReport.Row::drover);
                fanOuts.footprint(stage, drover);
            }
            if (options.includes(Scenario.RETURN)) {
                new DisturbanceScenarios(rig).allReturn(stage, drover);
            }
            if (options.includes(Scenario.ROLLOUT)) {
                new DisturbanceScenarios(rig).rollOut(stage, drover);
            }
            if (options.includes(Scenario.POLICIES)) {
                new DisturbanceScenarios(rig).manyPolicies(stage, drover);
            }
            return cost;
        }
    }
}
