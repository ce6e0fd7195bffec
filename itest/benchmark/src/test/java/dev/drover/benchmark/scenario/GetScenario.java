package dev.drover.benchmark.scenario;

import dev.drover.benchmark.process.PeakSampler;
import dev.drover.benchmark.scenario.BenchReport.Target;
import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Times {@code drover get} on a fleet that holds the workload, and measures what its answers cost Drover in memory. */
public record GetScenario(BenchEnvironment bench, BenchHub hub, DroverUnderTest drover, String prefix) {
    private static final int RUNS = 3;

    /** The scenario {@code get}: push edges, through the gateway. The scenario {@code gateway} covers its own edges. */
    public static void measurePushEdges(BenchEnvironment bench) throws IOException {
        Map<String, String> properties = GatewayScenario.newGateway(
                Files.createDirectory(bench.file("get")), Ports.free(1).get(0));
        bench.simulator().all().reset();
        try (BenchFleet fleet = new BenchFleet(bench, bench.simulator().all(), Duration.ZERO);
                DroverUnderTest drover = new DroverUnderTest(bench, fleet.hub(), bench.options().java, properties)) {
            drover.join(fleet);
            drover.fanOut();
            drover.awaitReady(fleet.workload(), bench.options().edges);
            fleet.awaitQuiet();
            new GetScenario(bench, fleet.hub(), drover, "get: ").measure(bench.options().edges);
        }
    }

    /** The first run is the slowest, since neither Drover's code nor its connections are warm. */
    void measure(int edges) {
        Target inTime = Target.atMost(5.0 * Math.max(1, edges / 1000.0));
        double heapBefore = drover.process().liveHeapMebibytes();
        try (PeakSampler peaks = new PeakSampler(drover.process())) {
            row("before get, resident, MiB", Target.NONE, peaks.mebibytes());
            List<Double> seconds = new ArrayList<>();
            for (int run = 0; run < RUNS; run++) {
                UsageMeter meter = new UsageMeter(hub, drover.process());
                seconds.add(time("deployments"));
                bench.report().note("a get took " + meter.read());
            }
            row("get of the Deployments, first run, s", inTime, seconds.get(0));
            row("get of the Deployments, last run, s", inTime, seconds.get(RUNS - 1));
            row("get of the Deployments, rows", Target.NONE, output().lines().count() - 1);
            row("get of the Deployments, peak resident, MiB", Target.NONE, peaks.mebibytes());
            row("get of the ConfigMaps as JSON, s", Target.NONE, time("configmaps", "--output=json"));
            row(
                    "get of the ConfigMaps as JSON, MiB printed",
                    Target.NONE,
                    bench.file("get.log").toFile().length() / 1048576.0);
            row("get of the ConfigMaps as JSON, peak resident, MiB", Target.NONE, peaks.mebibytes());
        }
        row("get, growth of the live heap, MiB", Target.NONE, drover.process().liveHeapMebibytes() - heapBefore);
    }

    private double time(String... arguments) {
        long began = System.nanoTime();
        bench.launcher()
                .get(hub.kubeconfig(), BenchFleet.NAMESPACE, List.of(arguments), bench.file("get.log"))
                .awaitExit();
        return BenchFleet.secondsSince(began);
    }

    private String output() {
        try {
            return Files.readString(bench.file("get.log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void row(String name, Target target, double value) {
        bench.report().row(prefix + name, target).drover(value);
    }
}
