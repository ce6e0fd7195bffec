package dev.drover.itest;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.Json;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * A test with KubeStellar's dialect. It is installed under the running Drover, and taken off the shared hub after the
 * class's last test.
 */
abstract class KubeStellarScenario extends Scenario {
    static final String CONTROL = "control.kubestellar.io/v1alpha1";
    static final String ALL = "{}";

    private static final Ref DEFINITION = new Ref(
            "apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "bindingpolicies.control.kubestellar.io");

    final Ref bindingPolicy = new Ref(CONTROL, "BindingPolicy", "", ns);
    final Ref binding = new Ref(CONTROL, "Binding", "", ns);

    @BeforeEach
    final void installDialect() {
        if (!hub.has(DEFINITION)) {
            fleet.command("install", "--dialect", "kubestellar");
            eventually(() -> assertThat(drover.log()).contains("Serving the dialect kubestellar"));
        }
    }

    @AfterAll
    static void removeDialect(Fleet shared) {
        shared.hub
                .kubectl("delete", "--ignore-not-found", "--filename", Child.PROJECT.resolve("config/crds/kubestellar"))
                .orFail();
        shared.hub
                .kubectl("delete", "namespace", "kubestellar-report", "--ignore-not-found", "--wait=false")
                .orFail();
        shared.drover.start();
        eventually(() -> assertThat(shared.hub
                        .kubectl("--namespace=drover-system", "get", "configmaps", "--output=jsonpath={..dialects}")
                        .orFail())
                .isEmpty());
        shared.drover.restart(); // Else it might start afresh in the middle of the next test.
    }

    static String named(Site edge) {
        return "{matchLabels: {name: %s}}".formatted(edge.name());
    }

    /** A clause for this test's namespace, with further fields. */
    String clause(String fields) {
        return "{namespaces: [%s], %s}".formatted(ns, fields);
    }

    void bind(String clusterSelectors, String... clauses) {
        bind(bindingPolicy, "clusterSelectors: [" + clusterSelectors + "]", clauses);
    }

    void bind(Ref name, String fields, String... clauses) {
        applyForNow(hub, name, "spec: {%s, downsync: [%s]}".formatted(fields, String.join(", ", clauses)));
    }

    void awaitError(Ref ref, String... parts) {
        eventually(() -> assertThat(Json.strings(hub.get(ref).at("/status/errors")))
                .anySatisfy(error -> assertThat(error).contains(parts)));
    }

    void awaitNone(Ref ref, String pointer) {
        eventually(() -> assertThat(hub.get(ref).at(pointer))
                .as("%s of %s", pointer, ref)
                .isEmpty());
    }
}
