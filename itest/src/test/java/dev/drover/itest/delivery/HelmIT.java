package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FakeControllers;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.sandbox.TestTool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tests the life of a Helm release, with the real Helm run against the hub. */
@NeedsProcessBackend
class HelmIT extends FleetTestBase {
    private static final Path CHART = ChildProcess.PROJECT.resolve("itest/src/test/resources/chart");
    private static final String RBAC = "rbac.authorization.k8s.io/v1";
    private static final String IMAGE = "/spec/template/spec/containers/0/image";

    private final Path helm = TestTool.HELM.program();
    private final List<ChildProcess> commands = new ArrayList<>();

    private final ObjectRef racks = gadgets.named("racks.shop.example.com");
    private final ObjectRef rack = new ObjectRef("shop.example.com/v1", "Rack", ns, "front");
    private final ObjectRef migrate = new ObjectRef("batch/v1", "Job", ns, "migrate");
    private final ObjectRef smoke = migrate.named("smoke");
    private final ObjectRef migrator = new ObjectRef("v1", "ServiceAccount", ns, "migrator");
    private final ObjectRef elsewhere = new ObjectRef("v1", "ConfigMap", "kube-public", ns);
    private final List<ObjectRef> release = List.of(
            web,
            service,
            rack,
            elsewhere,
            migrator.named("web"),
            new ObjectRef(RBAC, "ClusterRole", "", ns),
            new ObjectRef(RBAC, "ClusterRoleBinding", "", ns),
            new ObjectRef("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "", ns));

    @AfterEach
    void endCommands() {
        commands.forEach(ChildProcess::close);
        hub.delete(racks);
    }

    @Test
    void aReleaseIsInstalledUpgradedRolledBackAndUninstalled() {
        propagate(policy, EVERY_EDGE, "{helmRelease: %s/shop}, {names: [%s]}".formatted(ns, racks.name()));
        install();
        List<String> uids = uids();
        withdrawAForgedObject();
        failAnUpgrade();
        upgrade();
        fleet.command("wait", ns, "--timeout", "50s");
        rollBack();
        assertThat(uids()).isEqualTo(uids);
        uninstall();
    }

    private void install() {
        ChildProcess install = helm("install", "shop", CHART);
        FakeControllers.endPods(edge1, migrate, 1, "Succeeded");
        letDroverCatchUp();
        assertThat(hub.has(web)).as("Helm waits for the hook on every edge").isFalse();
        FakeControllers.endPods(edge2, migrate, 1, "Succeeded");
        succeed(smoke);
        install.awaitExit().orFail();

        assertRolledOut("web:1");
        release.forEach(ref -> awaitOn(ref, edge1, edge2));
        assertThat(edge1.get(service)
                        .at("/metadata/managedFields/0/fieldsV1/f:spec")
                        .toString())
                .as("what Drover sent: not the values that the chart left to the server")
                .doesNotContain("f:clusterIP")
                .containsOnlyOnce("f:nodePort");
        assertField(edge1, service, "/spec/ports/1/nodePort", "30081");
        awaitGone(smoke);
        awaitGone(migrator);
        assertThat(edge1.listLike(new ObjectRef("v1", "Secret", ns, "")))
                .as("Helm's own records")
                .isEmpty();
    }

    /** The object has the release's annotations, but is not in Helm's record, so only its own policy sends it. */
    private void withdrawAForgedObject() {
        ObjectRef forged = elsewhere.named(ns + "-forged");
        ObjectRef other = policy.named(ns + "-other");
        applyForThisTest(
                hub,
                forged,
                "metadata: {annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: %s}}"
                        .formatted(ns));
        propagate(other, EVERY_EDGE, "{namespaces: [kube-public], names: [%s]}".formatted(forged.name()));
        awaitOn(forged, edge1, edge2);
        hub.delete(other);
        awaitGone(forged);

        assertThat(fleet.command("explain", "configmap/" + forged.name(), "-n", "kube-public"))
                .contains("objects[0].helmRelease", "Helm's record does not list it");
        assertThat(fleet.command("plan", "-o", "json")).doesNotContain("kube-public");
    }

    private void failAnUpgrade() {
        ChildProcess upgrade = helm("upgrade", "shop", CHART, "--set", "image=web:2");
        FakeControllers.endPods(edge1, migrate, 1, "Succeeded");
        FakeControllers.endPods(edge2, migrate, 1, "Failed");

        assertThat(upgrade.awaitExit().err()).contains("pre-upgrade hooks failed");
        assertRolledOut("web:1");
    }

    /** The sandbox leaves pods of this image pending, so that each edge can be made ready in its turn. */
    private void upgrade() {
        ChildProcess upgrade = helm("upgrade", "shop", CHART, "--set", "image=web:broken,banner=sale");
        succeed(migrate);
        startPendingPod(edge1);
        awaitField(edge1, web, "/status/conditions/1/reason", "NewReplicaSetAvailable");
        letDroverCatchUp();
        assertThat(upgrade.isAlive()).as("Helm waits for every edge").isTrue();
        startPendingPod(edge2);
        upgrade.awaitExit().orFail();

        assertRolledOut("web:broken");
        awaitOn(settings, edge1, edge2);
        awaitField(edge2, rack, "/spec/image", "web:broken");
    }

    private void rollBack() {
        ChildProcess rollback = helm("rollback", "shop", 1);
        succeed(migrate);
        rollback.awaitExit().orFail();

        assertRolledOut("web:1");
        awaitField(edge2, rack, "/spec/image", "web:1");
        awaitGone(settings);
    }

    private void uninstall() {
        ChildProcess uninstall = helm("uninstall", "shop");
        succeed(migrate);
        succeed(smoke);
        uninstall.awaitExit().orFail();

        release.forEach(this::awaitGone);
        awaitGone(smoke);
        // Helm leaves these on the hub, so they stay on the edges until the policy goes.
        assertThat(List.of(racks, migrate)).allMatch(ref -> edgesHolding(ref).size() == 2);
        hub.delete(policy);
        awaitGone(racks);
        awaitGone(migrate);
    }

    private ChildProcess helm(Object... arguments) {
        Stream<Object> options = Stream.of("--kubeconfig", hub.kubeconfig(), "--namespace", ns, "--wait");
        ChildProcess command = new ChildProcess(
                Stream.of(Stream.of(helm), Stream.of(arguments), options).flatMap(part -> part), Map.of());
        commands.add(command);
        return command;
    }

    private void succeed(ObjectRef job) {
        fleet.edges.forEach(edge -> FakeControllers.endPods(edge, job, 1, "Succeeded"));
    }

    private void startPendingPod(TestCluster edge) {
        eventually(() -> assertThat(FakeControllers.pods(edge, web, "Pending")).hasSize(1));
        FakeControllers.patchStatus(
                edge,
                FakeControllers.pods(edge, web, "Pending").get(0),
                "{phase: Running, conditions: [{type: Ready, status: 'True'}]}");
    }

    /** Does not wait, since Helm has already waited. */
    private void assertRolledOut(String image) {
        for (TestCluster edge : fleet.edges) {
            assertField(edge, web, IMAGE, image);
            assertThat(edge.get(web).path("status").propertyStream())
                    .filteredOn(field -> field.getKey().matches("(updatedR|availableR|r)eplicas"))
                    .extracting(field -> field.getValue().asInt())
                    .containsExactly(1, 1, 1);
        }
    }

    private List<String> uids() {
        return release.stream()
                .flatMap(ref -> fleet.edges.stream().map(edge -> edge.uid(ref)))
                .toList();
    }
}
