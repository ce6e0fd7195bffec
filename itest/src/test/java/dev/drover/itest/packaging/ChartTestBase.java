package dev.drover.itest.packaging;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.pod.ProcessKubelet;
import dev.drover.itest.support.process.ChildProcess;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Is the base of tests that install the chart and run its pods. Any hub that they make delivers to the first edge. */
abstract class ChartTestBase extends FleetTestBase {
    /** The release's namespace. */
    final String home = ns + "-home";

    @TempDir
    Path folder;

    private final Deque<AutoCloseable> closeables = new ArrayDeque<>();

    @BeforeEach
    final void requirePrograms() {
        assumeFalse(fleet.programs().isEmpty(), "the pods are run as processes, which needs Kubernetes' programs");
    }

    @AfterEach
    final void endPods() throws Exception {
        while (!closeables.isEmpty()) {
            closeables.pop().close();
        }
    }

    <T extends AutoCloseable> T closeAfterTest(T thing) {
        closeables.push(thing);
        return thing;
    }

    /** Creates the release's namespace, which admits only pods of the restricted Pod Security Standard. */
    ProcessKubelet prepare(TestCluster host) {
        host.apply(ObjectRef.ofNamespace(home), "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
        closeAfterTest(() -> host.delete(ObjectRef.ofNamespace(home)));
        return closeAfterTest(new ProcessKubelet(host, home, fleet.programs(), folder));
    }

    /**
     * Removes these hubs' ledgers and copies from the first edge when the test ends. Call it before {@link #prepare}.
     */
    void forgetLater(List<String> hubIds) {
        closeAfterTest(() -> {
            hubIds.forEach(id -> edge1.delete(new ObjectRef("v1", "ConfigMap", "drover-system", "ledger-" + id)));
            edge1.delete(namespace);
        });
    }

    /** Joins the first edge to a hub, and has that hub deliver a ConfigMap and a Deployment to it. */
    void deliverFrom(TestCluster from, String configMap) {
        command(from, "join", edge1.name(), "--edge-kubeconfig", edge1.kubeconfig());
        from.apply(namespace, Manifests.EMPTY);
        from.apply(settings, configMap);
        from.apply(web, Manifests.deployment());
        from.apply(policy, "spec: {clusters: %s, objects: [%s]}".formatted(EVERY_EDGE, wholeNamespace));
    }

    void awaitCondition(TestCluster cluster, ObjectRef ref, String condition) {
        eventually(() -> assertThat(TestFleet.hasTrueCondition(cluster.get(ref), condition))
                .withFailMessage(() ->
                        ref + " is not " + condition + ": " + cluster.get(ref).path("status"))
                .isTrue());
    }

    static void command(TestCluster hub, Object... arguments) {
        List<Object> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("--kubeconfig", hub.kubeconfig()));
        ChildProcess.drover(all, Map.of()).awaitExit().orFail();
    }
}
