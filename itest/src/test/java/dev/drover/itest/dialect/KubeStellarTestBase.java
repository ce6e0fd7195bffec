package dev.drover.itest.dialect;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.itest.support.AccessReviews;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.pod.ChartRelease;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * Is the base of tests with KubeStellar's dialect. It installs the dialect under the running Drover, and removes it
 * from the shared hub after the class's last test.
 */
abstract class KubeStellarTestBase extends FleetTestBase {
    static final String CONTROL = "control.kubestellar.io/v1alpha1";
    static final String ALL = "{}";

    final ObjectRef bindingPolicy = new ObjectRef(CONTROL, "BindingPolicy", "", ns);
    final ObjectRef binding = new ObjectRef(CONTROL, "Binding", "", ns);

    @BeforeEach
    final void installDialect() {
        install("kubestellar", "bindingpolicies.control.kubestellar.io");
    }

    void install(String dialect, String policies) {
        if (!hub.has(new ObjectRef("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", policies))) {
            fleet.command("install", "--dialect", dialect);
            eventually(() -> assertThat(drover.log()).contains("Serving the dialect " + dialect));
        }
    }

    static void deleteDefinitions(TestFleet shared, String dialect) {
        shared.hub
                .kubectl(
                        "delete",
                        "--ignore-not-found",
                        "--filename",
                        ChildProcess.PROJECT.resolve("config/crds/" + dialect))
                .orFail();
    }

    @AfterAll
    static void removeDialect(TestFleet shared) {
        deleteDefinitions(shared, "kubestellar");
        shared.hub
                .kubectl("delete", "namespace", "kubestellar-report", "--ignore-not-found", "--wait=false")
                .orFail();
        shared.drover.start();
        eventually(() -> assertThat(shared.hub
                        .kubectl("--namespace=drover-system", "get", "configmaps", "--output=jsonpath={..dialects}")
                        .orFail())
                .isEmpty());
        // Otherwise Drover might restart its pipeline in the middle of the next test.
        shared.drover.restart();
    }

    static String named(TestCluster edge) {
        return "{matchLabels: {name: %s}}".formatted(edge.name());
    }

    /** Builds a downsync clause for this test's namespace, with further fields. */
    String clause(String fields) {
        return "{namespaces: [%s], %s}".formatted(ns, fields);
    }

    void bind(String clusterSelectors, String... clauses) {
        bind(bindingPolicy, "clusterSelectors: [" + clusterSelectors + "]", clauses);
    }

    void bind(ObjectRef name, String fields, String... clauses) {
        applyForThisTest(hub, name, "spec: {%s, downsync: [%s]}".formatted(fields, String.join(", ", clauses)));
    }

    void awaitError(ObjectRef ref, String... parts) {
        eventually(() -> assertThat(Json.strings(hub.get(ref).at("/status/errors")))
                .anySatisfy(error -> assertThat(error).contains(parts)));
    }

    void awaitNone(ObjectRef ref, String pointer) {
        eventually(() -> assertThat(hub.get(ref).at(pointer))
                .as("%s of %s", pointer, ref)
                .isEmpty());
    }

    /** Writes the kubeconfig of an account with the rights that the chart gives Drover for some dialects. */
    Path chartsAccount(Path folder, String dialects) throws IOException {
        String user = "system:serviceaccount:" + ns + ":drover";
        for (JsonNode object : ChartRelease.objects(ChartRelease.template(
                        "--namespace=" + ns, "--set=dialects={" + dialects + "}", "--set=install.enabled=false")
                .orFail())) {
            String kind = object.path("kind").asText();
            if (kind.contains("Role")) {
                JsonNode metadata = object.path("metadata");
                String namespace = metadata.path("namespace").asText();
                ObjectRef ref = new ObjectRef(
                        "rbac.authorization.k8s.io/v1",
                        kind,
                        namespace,
                        metadata.path("name").asText());
                applyForThisTest(hub, ref, Json.write(object));
            }
        }
        eventually(() -> assertThat(List.of(
                        "{verb: list, resource: secrets}", "{verb: get, resource: secrets, namespace: drover-system}"))
                .allMatch(new AccessReviews(hub, user)::allow));
        JsonNode kubeconfig = TestCluster.yaml(Files.readString(hub.kubeconfig()));
        kubeconfig.withObject("/users/0/user").put("as", user);
        return Files.writeString(folder.resolve("account"), Json.write(kubeconfig));
    }

    /** Counts the hub's write requests for these resources and their status, including those without effect. */
    List<String> writesOf(String... plurals) {
        return Stream.of(hub.writes(""), hub.writes("status"))
                .flatMap(writes -> Stream.of(plurals).map(plural -> plural + "=" + writes.get(plural)))
                .toList();
    }
}
