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

/** A test that installs the chart and runs its pods. Any hub that it makes delivers to the first edge. */
abstract class ChartTestBase extends FleetTestBase {
    /** The release's namespace. */
    final String home = ns + "-home";

    @TempDir
    Path folder;

    private final Deque<AutoCloseable> endings = new ArrayDeque<>();

    @BeforeEach
    final void requirePrograms() {
        assumeFalse(fleet.programs().isEmpty(), "the pods are run as processes, which needs Kubernetes' programs");
    }

    @AfterEach
    final void endPods() throws Exception {
        while (!endings.isEmpty()) {
            endings.pop().close();
        }
    }

    <T extends AutoCloseable> T forNow(T thing) {
        endings.push(thing);
        return thing;
    }

    /** Makes the release's namespace, which admits only pods of the strictest standard. */
    ProcessKubelet prepare(TestCluster host) {
        host.apply(ObjectRef.ofNamespace(home), "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
        forNow(() -> host.delete(ObjectRef.ofNamespace(home)));
        return forNow(new ProcessKubelet(host, home, fleet.programs(), folder));
    }

    /** Has the first edge forget a hub, once that has stopped. Call it before {@link #prepare}. */
    void forgetLater(List<String> hubIds) {
        forNow(() -> {
            hubIds.forEach(id -> edge1.delete(new ObjectRef("v1", "ConfigMap", "drover-system", "ledger-" + id)));
            edge1.delete(namespace);
        });
    }

    /** Joins the first edge to a hub, and has that send it a ConfigMap and a Deployment. */
    void ship(TestCluster from, String configMap) {
        command(from, "join", edge1.name(), "--edge-kubeconfig", edge1.kubeconfig());
        from.apply(namespace, Manifests.EMPTY);
        from.apply(settings, configMap);
        from.apply(web, Manifests.deployment());
        from.apply(policy, "spec: {clusters: %s, objects: [%s]}".formatted(EVERY_EDGE, wholeNamespace));
    }

    void awaitCondition(TestCluster site, ObjectRef ref, String condition) {
        eventually(() -> assertThat(TestFleet.claims(site.get(ref), condition))
                .withFailMessage(() ->
                        ref + " is not " + condition + ": " + site.get(ref).path("status"))
                .isTrue());
    }

    static void command(TestCluster hub, Object... arguments) {
        List<Object> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("--kubeconfig", hub.kubeconfig()));
        ChildProcess.drover(all, Map.of()).awaitExit().orFail();
    }
}
