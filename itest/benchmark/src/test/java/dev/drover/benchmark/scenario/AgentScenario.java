package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.process.BenchProcess;
import dev.drover.benchmark.scenario.BenchReport.Target;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.benchmark.workload.ObjectPaths;
import dev.drover.sandbox.Cluster;
import java.nio.file.Path;
import java.time.Duration;

/** Runs the scenario {@code agent}, which measures {@code drover agent} between a real hub and a real edge. */
public final class AgentScenario {
    /** The target is 256 MB, here in MiB. */
    private static final Target MEMORY = Target.atMost(244);

    private final BenchEnvironment bench;
    private final BenchOptions options;
    private final BenchWorkload workload;
    private final Path credentials;

    public AgentScenario(BenchEnvironment bench) {
        this.bench = bench;
        this.options = bench.options();
        this.workload = new BenchWorkload(BenchFleet.NAMESPACE, options.agentObjects);
        this.credentials = bench.file("agent.kubeconfig");
    }

    public void measure() {
        try (BenchHub hub = new BenchHub(1);
                DroverUnderTest drover = new DroverUnderTest(bench, hub)) {
            Cluster edge = hub.edges().get(0);
            hub.store(workload);
            bench.launcher().joinPull(hub.kubeconfig(), edge.name(), credentials);
            try (BenchProcess agent = start(edge)) {
                drover.awaitEdges("True");
                fill(drover);
                edit(hub, drover, edge, 1);
                idle(agent);
                row("peak resident, MiB", MEMORY).drover(agent.usage().peakMebibytes());
            }
            try (BenchProcess agent = start(edge)) {
                edit(hub, drover, edge, options.edits + 1);
                row("peak resident after a restart, MiB", MEMORY)
                        .drover(agent.usage().peakMebibytes());
            }
        }
    }

    private BenchProcess start(Cluster edge) {
        return bench.launcher().agent(edge, credentials, options.agentJava, bench.newLog("agent"));
    }

    private void fill(DroverUnderTest drover) {
        long start = System.nanoTime();
        drover.fanOut();
        row("copies reported ready", Target.NONE).drover(drover.awaitReady(workload, 1));
        row("until the policy is Ready, s", Target.NONE).drover(BenchFleet.secondsSince(start));
    }

    private void edit(BenchHub hub, DroverUnderTest drover, Cluster edge, int firstRev) {
        ClusterClient edgeClient = new ClusterClient(hub.connect(edge));
        for (int rev = firstRev; rev < firstRev + options.edits; rev++) {
            ObjectNode edit = workload.object(rev * 37 % workload.size(), rev);
            String pointer = "/metadata/annotations/" + BenchWorkload.REV;
            hub.apply(edit);
            drover.await(() -> edgeClient.get(ObjectPaths.of(edit)).at(pointer).equals(edit.at(pointer)));
        }
        drover.awaitReady(workload, 1);
    }

    private void idle(BenchProcess agent) {
        if (options.idleSeconds > 0) {
            double cpu = agent.usage().cpuSeconds();
            BenchFleet.pause(Duration.ofSeconds(options.idleSeconds));
            row("idle, % of a core", Target.NONE)
                    .drover(100 * (agent.usage().cpuSeconds() - cpu) / options.idleSeconds);
        }
    }

    private BenchReport.Row row(String name, Target target) {
        return bench.report().row("agent: " + name, target);
    }
}
