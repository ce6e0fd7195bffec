package dev.drover.itest;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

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
abstract class ChartScenario extends Scenario {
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
    Kubelet prepare(Site host) {
        host.apply(Ref.ofNamespace(home), "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
        forNow(() -> host.delete(Ref.ofNamespace(home)));
        return forNow(new Kubelet(host, home, fleet.programs(), folder));
    }

    /** Has the first edge forget a hub, once that has stopped. Call it before {@link #prepare}. */
    void forgetLater(List<String> hubIds) {
        forNow(() -> {
            hubIds.forEach(id -> edge1.delete(new Ref("v1", "ConfigMap", "drover-system", "ledger-" + id)));
            edge1.delete(namespace);
        });
    }

    /** Joins the first edge to a hub, and has that send it a ConfigMap and a Deployment. */
    void ship(Site from, String configMap) {
        command(from, "join", edge1.name(), "--edge-kubeconfig", edge1.kubeconfig());
        from.apply(namespace, Bodies.EMPTY);
        from.apply(settings, configMap);
        from.apply(web, Bodies.deployment());
        from.apply(policy, "spec: {clusters: %s, objects: [%s]}".formatted(EVERY_EDGE, wholeNamespace));
    }

    void awaitCondition(Site site, Ref ref, String condition) {
        eventually(() -> assertThat(Fleet.claims(site.get(ref), condition))
                .withFailMessage(() ->
                        ref + " is not " + condition + ": " + site.get(ref).path("status"))
                .isTrue());
    }

    static void command(Site hub, Object... arguments) {
        List<Object> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("--kubeconfig", hub.kubeconfig()));
        Child.drover(all, Map.of()).awaitExit().orFail();
    }
}
