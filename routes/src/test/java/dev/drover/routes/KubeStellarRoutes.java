package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.Json;

/** What the tests of KubeStellar's kinds share. */
abstract class KubeStellarRoutes extends DialectRoutes {
    static final String BINDING_POLICY = "BindingPolicy.control.kubestellar.io//shop";
    static final String BINDING = "Binding.control.kubestellar.io//shop";
    static final String ALL = "{}";
    static final String ONLY_A = "{matchLabels: {name: a}}";

    void bind(String clusterSelectors, String clauses) {
        bind(BINDING_POLICY, clusterSelectors, clauses);
    }

    void bind(String id, String clusterSelectors, String clauses) {
        hub.edit(id, "spec: {clusterSelectors: [%s], downsync: [%s]}".formatted(clusterSelectors, clauses));
    }

    void expectError(String id, String... parts) {
        eventually(() -> assertThat(Json.strings(hub.status(id).path("errors")))
                .anySatisfy(error -> assertThat(error).contains(parts)));
    }
}
