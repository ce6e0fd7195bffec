package dev.drover.routes.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;

/** The base of the KubeStellar route tests, with helpers that write BindingPolicies and await their errors. */
public abstract class KubeStellarRouteTestBase extends DialectRouteTestBase {
    public static final String BINDING_POLICY = "BindingPolicy.control.kubestellar.io//shop";
    public static final String BINDING = "Binding.control.kubestellar.io//shop";
    public static final String ALL = "{}";
    public static final String ONLY_A = "{matchLabels: {name: a}}";

    public void bind(String clusterSelectors, String clauses) {
        bind(BINDING_POLICY, clusterSelectors, clauses);
    }

    public void bind(String id, String clusterSelectors, String clauses) {
        hub.edit(id, "spec: {clusterSelectors: [%s], downsync: [%s]}".formatted(clusterSelectors, clauses));
    }

    public void expectError(String id, String... parts) {
        eventually(() -> assertThat(Json.strings(hub.status(id).path("errors")))
                .anySatisfy(error -> assertThat(error).contains(parts)));
    }
}
