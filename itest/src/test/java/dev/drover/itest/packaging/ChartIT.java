package dev.drover.itest.packaging;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.AccessReviews;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.pod.ChartRelease;
import dev.drover.itest.support.pod.ProcessKubelet;
import dev.drover.itest.support.pod.RunningPod;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests the chart with a hub that it does not run: the cluster that it is installed on, or another cluster. */
@Tag("slow")
class ChartIT extends ChartTestBase {
    private static final Path ROUTE = ChildProcess.PROJECT.resolve("config/examples/routes/name-the-edge.yaml");

    @Test
    void onItsOwnClusterItInstallsAndDeliversWithItsAccountsAndAnUninstallLosesNothing() {
        forgetLater(List.of(ns));
        TestCluster cluster = fleet.connect(closeAfterTest(Sandbox.start(0)).hub());
        ProcessKubelet kubelet = prepare(cluster);
        ChartRelease release = new ChartRelease(cluster, home, "drover");

        ChildProcess install = closeAfterTest(release.start(
                "install",
                "--set=gateway.enabled=true,hub.id=" + ns,
                "--set-json=properties={\"drover.brake.objects\": 1000000, \"drover.brake.edges\": false}",
                "--set-file=routes.name-the-edge\\.yaml=" + ROUTE));
        runHook(release, kubelet, install);
        install.awaitExit().orFail();
        assertThat(new AccessReviews(cluster, "system:serviceaccount:" + home + ":drover-install")
                        .allow("{verb: patch, resource: namespaces, name: drover-system}"))
                .as("the hook's rights outlast it")
                .isFalse();

        RunningPod pod = kubelet.start(release.deployment("")).awaitProbes();
        deliverFrom(cluster, RED);
        awaitField(edge1, settings, "/data", "{colour: red, edge: edge-1}");
        assertField(edge1, settings, "/metadata/labels/drover.dev~1hub", ns);
        awaitField(cluster, web, "/status/readyReplicas", "1");
        awaitCondition(cluster, policy, "Ready");
        eventually(() -> assertThat(cluster.listLike(new ObjectRef("v1", "Event", "default", "")))
                .anyMatch(event -> event.at("/involvedObject/name").asText().equals(policy.name())));
        cluster.delete(settings);
        awaitGone(settings);

        deliverThroughTheGateway(cluster);

        assertThat(RunningPod.get("http://" + kubelet.network.addressOfService("drover", 8080) + "/metrics")
                        .body())
                .containsPattern("drover_leader\\S* 1");
        assertThat(pod.process().output()).doesNotContainIgnoringCase("forbidden");
        new AccessReviews(cluster, "system:serviceaccount:" + home + ":drover").assertMatchDroversRole();

        release.uninstall();
        assertThat(cluster.has(release.deployment(""))).isFalse();
        List.of(policy, ObjectRef.ofEdge(edge1.name()), new ObjectRef("v1", "Secret", "drover-system", edge1.name()))
                .forEach(cluster::uid);
    }

    @Test
    void withAKubeconfigSecretItStandsByForThatHubAndHasNoRightsWhereItRuns() {
        ProcessKubelet kubelet = prepare(edge2);
        ChartRelease release = new ChartRelease(edge2, home, "drover");
        edge2.kubectl("create", "secret", "generic", "hub", "-n", home, "--from-file=kubeconfig=" + hub.kubeconfig())
                .orFail();
        release.run("install", "--set=hub.kubeconfigSecret=hub").orFail();

        RunningPod pod = kubelet.start(release.deployment("")).awaitProbes();

        eventually(() -> assertThat(pod.process().output()).contains("Standing by"));
        assertThat(edge2.has(gadgets.named("propagations.drover.dev"))).isFalse();
        assertThat(new AccessReviews(edge2, "system:serviceaccount:" + home + ":drover")
                        .allow("{verb: list, resource: secrets}"))
                .isFalse();
    }

    /** The agent trusts the chart's authority, and dials the address that the pod has published. */
    private void deliverThroughTheGateway(TestCluster cluster) {
        AgentProcess agent = new AgentProcess(edge2);
        closeAfterTest(() -> {
            agent.remove();
            edge2.delete(new ObjectRef("v1", "ConfigMap", "drover-system", "ledger-" + ns));
            edge2.delete(namespace);
        });

        command(cluster, "join", edge2.name(), "--pull", "--gateway", "--agent-kubeconfig", agent.credentials());
        agent.start();

        awaitOn(web, edge1, edge2);
        awaitField(cluster, policy, "/status/copies", "{desired: 4, applied: 4, ready: 4}");
    }

    /** This cluster has no Job controller, so the test says how the Job ended. */
    private static void runHook(ChartRelease release, ProcessKubelet kubelet, ChildProcess helm) {
        ObjectRef job = release.ref("batch/v1", "Job", "-install");
        eventually(() -> assertThat(release.host().has(job))
                .withFailMessage(helm::output)
                .isTrue());
        assertThat(kubelet.start(job).process().awaitExit().orFail())
                .contains("ManifestWork, the ClusterRole drover-agent");
        JsonNode ended = TestCluster.yaml("""
                status:
                  startTime: '%1$s'
                  completionTime: '%1$s'
                  succeeded: 1
                  conditions: [{type: SuccessCriteriaMet, status: 'True'}, {type: Complete, status: 'True'}]
                """.formatted(Instant.now()));
        release.host()
                .write("PATCH", job.path() + "/status", "application/merge-patch+json", ended)
                .orThrow();
    }
}
