package dev.drover.itest.scale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.scale.Report.Target;
import dev.drover.sandbox.Cluster;
import java.nio.file.Path;
import java.time.Duration;

/** The scenario {@code agent}: what {@code drover agent} uses, between a real hub and a real edge. */
final class RealAgent {
    /** 256 MB. */
    private static final Target MEMORY = Target.atMost(244);

    private final Rig rig;
    private final Options options;
    private final Workload workload;
    private final Path credentials;

    RealAgent(Rig rig) {
        this.rig = rig;
        this.options = rig.options();
        this.workload = new Workload(Stage.NAMESPACE, options.agentObjects);
        this.credentials = rig.file("agent.kubeconfig");
    }

    void measure() {
        try (Hub hub = new Hub(1);
                Product drover = new Product(rig, hub)) {
            Cluster edge = hub.edges().get(0);
            hub.store(workload);
            rig.launcher().joinPull(hub.kubeconfig(), edge.name(), credentials);
            try (Program agent = start(edge)) {
                drover.awaitEdges("True");
                fill(drover);
                edit(hub, drover, edge, 1);
                idle(agent);
                row("peak resident, MiB", MEMORY).drover(agent.usage().peakMebibytes());
            }
            try (Program agent = start(edge)) {
                edit(hub, drover, edge, options.edits + 1);
                row("peak resident after a restart, MiB", MEMORY)
                        .drover(agent.usage().peakMebibytes());
            }
        }
    }

    private Program start(Cluster edge) {
        return rig.launcher().agent(edge, credentials, options.agentJava, rig.newLog("agent"));
    }

    private void fill(Product drover) {
        long start = System.nanoTime();
        drover.fanOut();
        row("copies reported ready", Target.NONE).drover(drover.awaitReady(workload, 1));
        row("until the policy is Ready, s", Target.NONE).drover(Stage.secondsSince(start));
    }

    private void edit(Hub hub, Product drover, Cluster edge, int firstRev) {
        for (int rev = firstRev; rev < firstRev + options.edits; rev++) {
            ObjectNode edit = workload.object(rev * 37 % workload.size(), rev);
            String pointer = "/metadata/annotations/" + Workload.REV;
            hub.apply(edit);
            drover.await(
                    () -> hub.getFrom(edge, Workload.path(edit)).at(pointer).equals(edit.at(pointer)));
        }
        drover.awaitReady(workload, 1);
    }

    private void idle(Program agent) {
        if (options.idleSeconds > 0) {
            double cpu = agent.usage().cpuSeconds();
            Stage.letPass(Duration.ofSeconds(options.idleSeconds));
            row("idle, % of a core", Target.NONE)
                    .drover(100 * (agent.usage().cpuSeconds() - cpu) / options.idleSeconds);
        }
    }

    private Report.Row row(String name, Target target) {
        return rig.report().row("agent: " + name, target);
    }
}
