package dev.drover.itest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.itest.support.AsyncAssertions;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests {@code drover wait} with a push edge and a pull edge. */
@Tag("slow")
@PullEdges(gateway = "edge-2")
class WaitIT extends FleetTestBase {
    private static final String RBAC = "rbac.authorization.k8s.io";

    @TempDir
    Path folder;

    private ChildProcess start(Path kubeconfig, String timeout) {
        return ChildProcess.drover(List.of("wait", ns, "--timeout", timeout, "--kubeconfig", kubeconfig), Map.of());
    }

    @Test
    void itEndsWellOnlyOnceTheEdgesHaveWhatTheHubHeldAtItsStart() {
        ObjectRef extra = settings.named("extra");
        List.of(settings, extra).forEach(each -> hub.apply(each, Manifests.RED));
        hub.apply(web, Manifests.deployment());
        propagate(EVERY_EDGE);
        start(hub.kubeconfig(), "80s").awaitExit().orFail();

        drover.kill();
        hub.delete(extra);
        ChildProcess.Exit stale = start(hub.kubeconfig(), "1s").awaitExit();
        assertThat(stale.code()).isEqualTo(1);
        assertThat(stale.err()).hasLineCount(1).contains("has not reported on the latest change of ConfigMap");

        drover.start();
        try (ChildProcess waiting = start(hub.kubeconfig(), "80s")) {
            await().pollInterval(Duration.ofSeconds(4))
                    .atMost(AsyncAssertions.LIMIT)
                    .untilAsserted(() -> {
                        hub.apply(settings, "data: {tick: t%d}".formatted(System.nanoTime()));
                        assertThat(waiting.isAlive())
                                .as("it ends though the hub keeps changing")
                                .isFalse();
                    });
            waiting.awaitExit(Duration.ofSeconds(1)).orFail();
        }
        assertThat(edgesHolding(extra)).isEmpty();

        hub.apply(web, Manifests.deployment(1, "nginx:broken"));
        awaitProblem(edge1, web, "NotReady");
        ChildProcess.Exit broken = start(hub.kubeconfig(), "1s").awaitExit();
        assertThat(broken.code()).isEqualTo(1);
        assertThat(broken.out()).containsPattern("NotReady +" + ns + " +edge-1 +" + web);
    }

    @Test
    void theRightToListThePolicysKindsIsEnough() throws IOException {
        hub.apply(new ObjectRef("v1", "ServiceAccount", "default", ns), Manifests.EMPTY);
        applyForThisTest(hub, new ObjectRef(RBAC + "/v1", "ClusterRole", "", ns), """
                rules:
                  - apiGroups: ['', drover.dev]
                    resources: [namespaces, configmaps, propagations, edgeclusters]
                    verbs: [list]
                """);
        applyForThisTest(hub, new ObjectRef(RBAC + "/v1", "ClusterRoleBinding", "", ns), """
                roleRef: {apiGroup: %s, kind: ClusterRole, name: %s}
                subjects: [{kind: ServiceAccount, namespace: default, name: %2$s}]
                """.formatted(RBAC, ns));
        String token = hub.kubectl("create", "token", ns).orFail().strip();
        Path reader = Files.writeString(
                folder.resolve("reader.yaml"),
                Files.readString(hub.kubeconfig()).replaceFirst("token:.*", "token: " + token));
        hub.apply(settings, Manifests.RED);
        propagate(EVERY_EDGE);
        ChildProcess.Exit ready = start(reader, "80s").awaitExit();
        assertThat(ready.orFail()).contains(ns + " is ready");
        assertThat(ready.err()).contains("this account may not list");

        hub.apply(new ObjectRef("v1", "Secret", ns, "db"), Manifests.EMPTY);
        start(hub.kubeconfig(), "80s").awaitExit().orFail();
        ChildProcess.Exit refused = start(reader, "80s").awaitExit();
        assertThat(refused.code()).isEqualTo(1);
        assertThat(refused.err()).contains("without reading Secret");
    }
}
