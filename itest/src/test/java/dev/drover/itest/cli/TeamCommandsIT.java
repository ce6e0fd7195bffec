package dev.drover.itest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TeamAccount;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the commands on a team's policy, with the role view and as an admin, on a push edge and a pull edge. */
@Tag("slow")
@PullEdges(gateway = "edge-2")
class TeamCommandsIT extends FleetTestBase {
    private static final String API = "drover.dev/v1alpha1";

    private final ObjectRef teamPolicy = new ObjectRef(API, "TeamPropagation", ns, "app");
    private final ObjectRef grant = new ObjectRef(API, "EdgeGrant", "", ns);

    @TempDir
    private Path folder;

    private ChildProcess.Exit asAdmin(Object... words) {
        return new TeamAccount(hub, hub.kubeconfig()).drover(words);
    }

    private String grantSpec(String clusters) {
        return "spec: {namespaces: [%s], clusters: %s}".formatted(ns, clusters);
    }

    private static void assertFails(ChildProcess.Exit exit, String cause) {
        assertThat(exit.err()).hasLineCount(1).contains(cause);
        assertThat(exit.code()).isEqualTo(1);
    }

    @Test
    void aViewerIsToldOnlyOfWhatTheHubHoldsInTheKindsThatItMayList() throws IOException {
        hub.kubectl(
                        "-n",
                        ns,
                        "create",
                        "rolebinding",
                        "view",
                        "--clusterrole=view",
                        "--serviceaccount=" + ns + ":viewer")
                .orFail();
        hub.apply(new ObjectRef("v1", "ServiceAccount", ns, "viewer"), Manifests.EMPTY);
        TeamAccount viewer = TeamAccount.of(hub, ns, "viewer", folder);
        applyForThisTest(hub, grant, grantSpec("{}"));
        hub.apply(settings, Manifests.RED);
        hub.apply(new ObjectRef("v1", "Secret", ns, "db"), "stringData: {password: hunter2}");
        applyForThisTest(hub, teamPolicy, "spec: {rollout: {}}");

        ChildProcess.Exit waited = viewer.drover("wait", "app");
        assertThat(waited.orFail()).contains("is ready");
        assertThat(waited.err()).contains("may not list Secret,");
        assertThat(viewer.drover("status", "--edge", "edge-2").orFail()).containsPattern("/settings +Ready");
        assertFails(viewer.drover("explain", "secret/db"), "may not list Secret");
        assertFails(viewer.drover("rollout", "resume", "app"), "forbids this");

        drover.kill();
        hub.apply(settings, Manifests.BLUE);
        assertFails(viewer.drover("wait", "app", "--timeout", "1s"), "latest change of ConfigMap");
        assertFails(viewer.drover("rollout", "status", "app", "--timeout", "1s"), "has yet to store");
        drover.start();
        viewer.drover("wait", "app").orFail();
        assertField(edge2, settings, "/data/colour", "blue");
    }

    private Path file(ObjectRef ref, String body) throws IOException {
        String header = "apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: '%s'}\n"
                .formatted(API, ref.kind(), ref.name(), ref.namespace());
        return Files.writeString(folder.resolve(ref.kind() + ".yaml"), header + body);
    }

    private List<String> planFor(Path... files) {
        Stream<Object> flags = Stream.of(files).flatMap(file -> Stream.of("-f", file));
        return asAdmin(Stream.concat(Stream.of("plan", "--summary"), flags).toArray())
                .orFail()
                .lines()
                .filter(line -> line.contains(ns))
                .toList();
    }

    @Test
    void anAdminPlansAndWaitsForAChangeOfAGrant() throws IOException {
        hub.apply(settings, Manifests.RED);
        String binding = "RoleBinding " + ns + "/drover:team";
        assertThat(planFor(file(grant, grantSpec("{}")), file(teamPolicy, "spec: {}")))
                .containsExactlyInAnyOrder(
                        "create Namespace " + ns + " on edge-1, edge-2",
                        "create " + binding + " on edge-1, edge-2",
                        "create " + settings + " on edge-1, edge-2");

        applyForThisTest(hub, grant, grantSpec("{matchLabels: {name: edge-1}}"));
        applyForThisTest(hub, teamPolicy, "spec: {}");
        asAdmin("wait", "app", "-n", ns).orFail();
        assertThat(asAdmin("explain", "cm/settings", "-n", ns).orFail())
                .containsPattern("edge-1 +yes +Ready")
                .contains("no EdgeGrant gives");
        hub.apply(grant, grantSpec("{}"));
        asAdmin("wait", ns + "/app").orFail();
        assertThat(edgesHolding(settings)).containsExactly(edge1, edge2);

        assertThat(planFor(file(grant, grantSpec("{matchLabels: {name: none}}"))))
                .containsExactlyInAnyOrder(
                        "delete Namespace " + ns + " on edge-1, edge-2",
                        "delete " + binding + " on edge-1, edge-2",
                        "delete " + settings + " on edge-1, edge-2");
    }

    @Test
    void aPlanShowsThatANamespaceIsClosedToATeamAndWhatOpeningItDoes() throws IOException {
        hub.apply(settings, Manifests.RED);
        hub.apply(settings.named("taken"), Manifests.RED);
        applyForThisTest(edge1, namespace, Manifests.EMPTY);
        edge1.apply(settings.named("taken"), Manifests.BLUE);
        Path[] input = {file(grant, grantSpec("{matchLabels: {name: edge-1}}")), file(teamPolicy, "spec: {}")};
        String taken = "blocked " + settings.named("taken") + " on edge-1 (Conflict)";
        assertThat(planFor(input)).containsExactlyInAnyOrder("blocked " + settings + " on edge-1 (Conflict)", taken);

        String hubId = hub.uid(ObjectRef.ofNamespace("kube-system"));
        edge1.patch(namespace, "metadata: {labels: {drover.dev/team: %s}}".formatted(hubId));
        assertThat(planFor(input))
                .containsExactlyInAnyOrder(
                        "update Namespace " + ns + " on edge-1",
                        "create RoleBinding " + ns + "/drover:team on edge-1",
                        "create " + settings + " on edge-1",
                        taken);
    }
}
