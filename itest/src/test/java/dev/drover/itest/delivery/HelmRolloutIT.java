package dev.drover.itest.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FakeControllers;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.sandbox.TestTool;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests broken upgrades of a Helm release with a push canary and a pull edge. */
@Tag("slow")
@NeedsProcessBackend
@PullEdges(gateway = "edge-2")
class HelmRolloutIT extends FleetTestBase {
    private static final Path CHART = ChildProcess.PROJECT.resolve("itest/src/test/resources/chart");
    private static final String IMAGE = "/spec/template/spec/containers/0/image";

    private final Path helm = TestTool.HELM.program();
    private final ObjectRef racks = gadgets.named("racks.shop.example.com");
    private final ObjectRef migrate = new ObjectRef("batch/v1", "Job", ns, "migrate");

    @Test
    void aBrokenUpgradeStopsAtTheCanaryAndIsFixedOrUndone() {
        deleteLater(hub, racks);
        ObjectRef legacy = new ObjectRef("v1", "ConfigMap", "kube-public", ns + "-legacy");
        deleteLater(hub, legacy);
        hub.apply(policy, """
                spec:
                  clusters: {selector: {}}
                  objects: [{helmRelease: %s/shop}, {names: [%s]}]
                  rollout: {waves: [{matchLabels: {name: edge-1}}]}
                """.formatted(ns, racks.name()));
        try (ChildProcess install = helm("install", "web:1,legacy=true", "--wait")) {
            succeedInEachWave(migrate);
            succeedInEachWave(migrate.named("smoke"));
            install.awaitExit().orFail();
        }
        assertRolledOut("web:1");

        breakTheCanary("web:1");
        upgrade("web:2", "--wait");
        assertRolledOut("web:2");
        assertThat(edgesHolding(legacy)).containsExactly(edge1, edge2);

        breakTheCanary("web:2");
        fleet.command("rollout", "undo", ns);
        fleet.edges.forEach(edge -> awaitField(edge, web, IMAGE, "web:2"));
        assertField(hub, web, IMAGE, "web:broken");
        assertThat(fleet.isTrue(policy, "RolledBack")).isTrue();

        upgrade("web:3", "--wait");
        assertRolledOut("web:3");
    }

    private void breakTheCanary(String good) {
        upgrade("web:broken", "--wait=hookOnly");
        awaitField(edge1, web, IMAGE, "web:broken");
        awaitField(hub, policy, "/status/rollout/waiting/reason", "NotReady");
        letDroverCatchUp();
        assertField(edge2, web, IMAGE, good);
    }

    private void upgrade(String image, String wait) {
        try (ChildProcess upgrade = helm("upgrade", image, wait)) {
            succeedInEachWave(migrate);
            upgrade.awaitExit().orFail();
        }
    }

    private void succeedInEachWave(ObjectRef job) {
        fleet.edges.forEach(edge -> FakeControllers.endPods(edge, job, 1, "Succeeded"));
    }

    private void assertRolledOut(String image) {
        fleet.command("rollout", "status", ns, "--timeout", "60s");
        fleet.edges.forEach(edge -> assertField(edge, web, IMAGE, image));
        fleet.command("wait", ns, "--timeout", "60s");
    }

    private ChildProcess helm(String command, String image, String wait) {
        Stream<Object> words = Stream.of(helm, command, "shop", CHART, "--set", "image=" + image, wait);
        return new ChildProcess(
                Stream.concat(words, Stream.of("--kubeconfig", hub.kubeconfig(), "--namespace", ns)), Map.of());
    }
}
