package dev.drover.itest;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * A test with KubeStellar's dialect. It is installed under the running Drover, and taken off the shared hub after the
 * class's last test.
 */
abstract class KubeStellarScenario extends Scenario {
    static final String CONTROL = "control.kubestellar.io/v1alpha1";
    static final String ALL = "{}";

    final Ref bindingPolicy = new Ref(CONTROL, "BindingPolicy", "", ns);
    final Ref binding = new Ref(CONTROL, "Binding", "", ns);

    @BeforeEach
    final void installDialect() {
        install("kubestellar", "bindingpolicies.control.kubestellar.io");
    }

    void install(String dialect, String policies) {
        if (!hub.has(new Ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", policies))) {
            fleet.command("install", "--dialect", dialect);
            eventually(() -> assertThat(drover.log()).contains("Serving the dialect " + dialect));
        }
    }

    static void deleteDefinitions(Fleet shared, String dialect) {
        shared.hub
                .kubectl("delete", "--ignore-not-found", "--filename", Child.PROJECT.resolve("config/crds/" + dialect))
                .orFail();
    }

    @AfterAll
    static void removeDialect(Fleet shared) {
        deleteDefinitions(shared, "kubestellar");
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

    /** The kubeconfig of an account with the rights that the chart gives Drover for some dialects. */
    Path chartsAccount(Path folder, String dialects) throws IOException {
        String user = "system:serviceaccount:" + ns + ":drover";
        for (JsonNode object : Release.objects(Release.template(
                        "--namespace=" + ns, "--set=dialects={" + dialects + "}", "--set=install.enabled=false")
                .orFail())) {
            String kind = object.path("kind").asText();
            if (kind.contains("Role")) {
                JsonNode metadata = object.path("metadata");
                String namespace = metadata.path("namespace").asText();
                Ref ref = new Ref(
                        "rbac.authorization.k8s.io/v1",
                        kind,
                        namespace,
                        metadata.path("name").asText());
                applyForNow(hub, ref, Json.write(object));
            }
        }
        eventually(() -> assertThat(List.of(
                        "{verb: list, resource: secrets}", "{verb: get, resource: secrets, namespace: drover-system}"))
                .allMatch(new Rights(hub, user)::allow));
        JsonNode kubeconfig = Site.yaml(Files.readString(hub.kubeconfig()));
        kubeconfig.withObject("/users/0/user").put("as", user);
        return Files.writeString(folder.resolve("account"), Json.write(kubeconfig));
    }

    /** The requests to write these on the hub, and their status, even to no effect. */
    List<String> writesOf(String... plurals) {
        return Stream.of(hub.writes(""), hub.writes("status"))
                .flatMap(writes -> Stream.of(plurals).map(plural -> plural + "=" + writes.get(plural)))
                .toList();
    }
}
