package dev.drover.itest.gateway;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.FakeControllers.patchStatus;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.itest.support.FakeControllers;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.GuideTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TeamAccount;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/guides/looking.md on a push edge and a gateway edge, with Drover's commands and with kubectl. */
@Tag("slow")
@NeedsProcessBackend
@PullEdges(gateway = "edge-2", isFixed = true)
class LookingIT extends FleetTestBase {
    @TempDir
    Path folder;

    private ChildProcess.Exit run(Object... arguments) {
        return new TeamAccount(hub, hub.kubeconfig()).drover(arguments);
    }

    /** Runs a command as a user who has only the rights of the guide's example. */
    private ChildProcess.Exit asOnCall(Object... arguments) throws IOException {
        hub.kubectl("apply", "--filename", GuideTestBase.EXAMPLES.resolve("edge-readers.yaml"))
                .orFail();
        Stream.of("ClusterRole", "ClusterRoleBinding")
                .forEach(kind ->
                        deleteLater(hub, new ObjectRef("rbac.authorization.k8s.io/v1", kind, "", "edge-reader")));
        JsonNode config = TestCluster.yaml(Files.readString(hub.kubeconfig()));
        ((ObjectNode) config.at("/users/0/user"))
                .put("as", "ann")
                .putArray("as-groups")
                .add("on-call");
        TeamAccount ann = new TeamAccount(hub, Files.writeString(folder.resolve("ann.json"), config.toString()));
        eventually(() -> ann.kubectl("auth", "can-i", "get", "pods").orFail());
        return ann.drover(arguments);
    }

    private static List<String> clusters(ChildProcess.Exit get) {
        return Json.parse(get.out()).findValuesAsText("cluster").stream()
                .sorted()
                .toList();
    }

    @Test
    void aProblemLeadsToTheLineInTheLogOfTheWorstPod() throws IOException {
        hub.apply(web, Manifests.deployment(2, "web:broken"));
        propagate(EVERY_EDGE);
        try (StubKubelet kubelet = new StubKubelet(fleet.gateway.certificates())) {
            for (TestCluster edge : fleet.edges) {
                eventually(() ->
                        assertThat(FakeControllers.pods(edge, web, "Pending")).hasSize(2));
                ObjectRef crashing = FakeControllers.pods(edge, web, "Pending").get(1);
                kubelet.bind(edge, crashing);
                patchStatus(edge, crashing, """
                        {containerStatuses: [{name: main, image: web, imageID: '', ready: false, restartCount: 3,
                          state: {waiting: {reason: CrashLoopBackOff}},
                          lastState: {terminated: {reason: Error, exitCode: 1}}}]}""");

                ChildProcess.Exit log =
                        run("logs", "deploy/web", "-n", ns, "--edge", edge.name(), "--tail", 20, "--previous");

                assertThat(log.orFail())
                        .contains(crashing.name() + "/main?previous=true&tailLines=20", StubKubelet.CRASH);
                assertThat(log.err()).contains("the worst of 2: container main last exited with Error (code 1)");
            }
            assertThat(run("get", "pods", "-n", ns, "-o", "wide").orFail().lines())
                    .hasSize(5)
                    .first()
                    .asString()
                    .matches("EDGE +NAME +READY +STATUS +RESTARTS +AGE +IP +NODE.*");
            assertThat(run("get", "events,deploy", "-n", ns, "--edges", "name in (edge-2)")
                            .orFail())
                    .contains("ScalingReplicaSet", "deployment.apps/web")
                    .doesNotContain("edge-1");
            assertThat(run(
                                    "logs",
                                    FakeControllers.pods(edge2, web, "Pending")
                                            .get(0)
                                            .name(),
                                    "-n",
                                    ns,
                                    "--edge",
                                    "edge-2")
                            .err())
                    .contains("edge-2: the pod is on no node yet");

            assertThat(asOnCall("logs", "deploy/web", "-n", ns, "--edge", "edge-2")
                            .orFail())
                    .contains(StubKubelet.CRASH);

            List<?> follow =
                    List.of("logs", "-f", "deploy/web", "-n", ns, "--edge", "edge-2", "--kubeconfig", hub.kubeconfig());
            try (ChildProcess follower = ChildProcess.drover(follow, Map.of())) {
                eventually(() -> assertThat(follower.output()).contains(StubKubelet.CRASH));
                kubelet.followers.get(0).write("a later line\n");
                eventually(() -> assertThat(follower.output()).contains("a later line"));
            }
            eventually(() -> assertThat(kubelet.followers.get(0).closed()).isTrue());
        }
    }

    @Test
    void aTeamsKubectlReadsOnlyItsOwnNamespaceAndOnlyWhileItHasAGrant() throws IOException {
        hub.apply(settings, Manifests.RED);
        hub.kubectl("-n", ns, "create", "serviceaccount", "dev").orFail();
        hub.kubectl("-n", ns, "create", "rolebinding", "dev", "--clusterrole=edit", "--serviceaccount=" + ns + ":dev")
                .orFail();
        TeamAccount team = TeamAccount.of(hub, ns, "dev", folder);
        edge1.apply(namespace, Manifests.EMPTY);
        deleteLater(edge1, namespace);
        propagate(EVERY_EDGE);
        awaitOn(settings, edge1, edge2);
        ChildProcess.Exit printed = team.drover("kubeconfig", "--edge", "edge-2");
        assertThat(printed.err()).contains("reads nothing just now", "is in no team");
        TeamAccount onEdge = new TeamAccount(hub, Files.writeString(folder.resolve("edge-2.yaml"), printed.orFail()));

        ObjectRef grant = new ObjectRef("drover.dev/v1alpha1", "EdgeGrant", "", ns);
        applyForThisTest(hub, grant, "spec: {namespaces: [%s], clusters: {}}".formatted(ns));
        eventually(() -> assertThat(onEdge.kubectl("get", "configmaps").out()).contains("settings"));
        assertThat(Stream.of(
                        "get secrets",
                        "get pods -A",
                        "get pods -n kube-system",
                        "delete cm settings",
                        "get pods --as=admin"))
                .allSatisfy(line -> assertThat(
                                onEdge.kubectl((Object[]) line.split(" ", -1)).err())
                        .containsIgnoringCase("Forbidden"));
        assertThat(Stream.of("list pods", "get pods --subresource=log", "delete pods", "list secrets", "list nodes"))
                .map(line -> onEdge.kubectl((Object[]) ("auth can-i " + line).split(" ", -1))
                        .code())
                .containsExactly(0, 0, 1, 1, 1);
        ChildProcess.Exit get = team.drover("get", "cm/settings", "-o", "json");
        assertThat(clusters(get)).containsExactly("edge-2");
        assertThat(get.err())
                .startsWith("drover: edge-1: the edge has a Namespace of this name that this hub did not create");
        assertThat(get.code()).isOne();
        assertThat(drover.log())
                .contains("403 for system:serviceaccount:%1$s:dev: GET /edges/edge-2/api/v1/namespaces/%1$s/secrets"
                        .formatted(ns));

        List<?> watch = List.of(
                fleet.kubectl(), "--kubeconfig", onEdge.kubeconfig(), "--cache-dir", folder, "get", "cm", "--watch");
        try (ChildProcess watcher = new ChildProcess(watch.stream(), Map.of())) {
            eventually(() -> assertThat(watcher.output()).contains("settings"));
            edge2.apply(settings.named("made-later"), Manifests.BLUE);
            deleteLater(edge2, namespace);
            eventually(() -> assertThat(watcher.output()).contains("made-later"));
            hub.delete(grant);
            eventually(() -> assertThat(watcher.isAlive()).isFalse());
        }
    }

    @Test
    void aPlanSeesWhatAGatewayEdgeHoldsAsItDoesOnAPushEdge() throws IOException {
        ObjectRef login = new ObjectRef("v1", "Secret", ns, "login");
        hub.apply(settings, Manifests.RED);
        hub.apply(login, "stringData: {password: from-the-hub}");
        hub.apply(service, Manifests.SERVICE);
        defineGadgets(hub, Manifests.ANY_SCHEMA);
        hub.apply(gadget, Manifests.EMPTY);
        emptyEdgesLater();
        for (TestCluster edge : fleet.edges) {
            edge.apply(namespace, Manifests.EMPTY);
            edge.apply(settings, Manifests.BLUE);
            edge.apply(login, "stringData: {password: from-the-edge}");
        }
        String policyText = """
                {apiVersion: drover.dev/v1alpha1, kind: Propagation, metadata: {name: %s},
                 spec: {clusters: %s, objects: [%s], onConflict: %%s}}
                """.formatted(ns, EVERY_EDGE, wholeNamespace);
        Path refusing = Files.writeString(folder.resolve("refusing.yaml"), policyText.formatted("Refuse"));
        Path adopting = Files.writeString(folder.resolve("adopting.yaml"), policyText.formatted("Adopt"));

        assertThat(actionsOnBothEdges(refusing))
                .containsExactlyInAnyOrder(
                        settings + " none Conflict",
                        login + " none Conflict",
                        service + " create",
                        gadget + " none KindMissing");
        assertThat(actionsOnBothEdges(adopting)).contains(settings + " update", login + " update");
        assertThat(run("plan", "-f", adopting, "--edge", "edge-2").out())
                .contains("colour: blue", "colour: red", "taken over")
                .doesNotContain("from-the", Json.base64("from-the-edge"));
    }

    @Test
    void aPlanKnowsWhetherAGatewayEdgesNamespaceWouldBeDeletedOrReleased() throws IOException {
        ObjectRef login = new ObjectRef("v1", "Secret", ns, "login");
        hub.apply(login, "stringData: {password: from-the-hub}");
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
        Path nowhere = Files.writeString(folder.resolve("nowhere.yaml"), """
                {apiVersion: drover.dev/v1alpha1, kind: Propagation, metadata: {name: %s},
                 spec: {clusters: {selector: {matchLabels: {name: none}}}, objects: [%s]}}
                """.formatted(ns, wholeNamespace));
        assertThat(actionsOnBothEdges(nowhere)).containsExactlyInAnyOrder(login + " delete", namespace + " delete");

        emptyEdgesLater();
        fleet.edges.forEach(edge -> edge.apply(login.named("made-there"), Manifests.EMPTY));
        assertThat(actionsOnBothEdges(nowhere)).containsExactlyInAnyOrder(login + " delete", namespace + " release");
    }

    private List<String> actionsOnBothEdges(Path file) {
        Map<String, List<String>> byEdge = Json.parse(
                        run("plan", "-f", file, "-o", "json").out())
                .valueStream()
                .filter(row -> Json.text(row, "object").contains(ns)) // An earlier test's copies may still be going.
                .collect(Collectors.groupingBy(
                        row -> Json.text(row, "cluster"),
                        Collectors.mapping(
                                row -> String.join(
                                                " ",
                                                Json.text(row, "object"),
                                                Json.text(row, "action"),
                                                Json.text(row, "reason"))
                                        .strip(),
                                Collectors.toList())));
        assertThat(byEdge.get("edge-2")).containsExactlyInAnyOrderElementsOf(byEdge.get("edge-1"));
        return byEdge.get("edge-2");
    }

    @Test
    void anEdgesOwnKindsAreFoundAndEachEdgeThatCannotBeReadIsNamed() {
        emptyEdgesLater();
        defineGadgets(edge2, Manifests.ANY_SCHEMA);
        edge2.apply(namespace, Manifests.EMPTY);
        edge2.apply(gadget, Manifests.EMPTY);
        ChildProcess.Exit gadgets = run("get", "gadgets." + group, "-A");
        assertThat(gadgets.orFail()).containsPattern("edge-2 +" + ns + " +lamp");
        assertThat(gadgets.err()).contains("there is no kind", "on edge-1");
        assertThat(run("get", "secrets").err()).contains("Secrets cannot be read");

        AgentProcess agent = fleet.agent(edge2);
        agent.kill();
        agent.launchWith(
                List.of(
                        "agent",
                        "edge-2",
                        "--kubeconfig",
                        agent.credentials(),
                        "--edge-kubeconfig",
                        edge2.kubeconfig()),
                Map.of("DROVER_NO_PROXY", "true"));
        applyForThisTest(hub, ObjectRef.ofEdge("by-mailbox"), "spec: {pull: {}}");
        try {
            eventually(() -> assertThat(run("get", "namespace", "default", "-o", "json"))
                    .satisfies(get -> {
                        assertThat(clusters(get)).containsExactly("edge-1");
                        assertThat(get.err())
                                .contains("edge-2: its agent runs with --no-proxy", "by-mailbox: it is out of reach");
                    }));
        } finally {
            agent.kill();
        }

        drover.kill();
        ChildProcess.Exit direct = run("get", "namespace", "default", "-o", "json");
        assertThat(clusters(direct)).containsExactly("edge-1");
        assertThat(direct.err())
                .contains("dialling push edges directly", "edge-2: it is out of reach without the gateway");
        assertThat(direct.code()).isOne();

        hub.delete(new ObjectRef("v1", "ConfigMap", "drover-system", "drover-gateway"));
        assertThat(run("get", "namespaces", "--edge", "edge-1")).satisfies(get -> {
            assertThat(get.orFail()).containsPattern("edge-1 +default +Active");
            assertThat(get.err()).isEmpty();
        });
        assertThat(run("kubeconfig", "--edge", "edge-1").err()).contains("published no gateway");
        drover.start(); // It publishes the address again, which later tests join by.
    }
}
