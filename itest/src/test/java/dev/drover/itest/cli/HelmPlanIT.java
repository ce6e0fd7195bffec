package dev.drover.itest.cli;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.itest.support.FakeControllers;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.sandbox.TestTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares {@code plan --helm-release} with what the real Helm then does to an edge. */
@Tag("slow")
@NeedsProcessBackend
class HelmPlanIT extends FleetTestBase {
    private static final String IN_BOTH_VERSIONS = """
            {apiVersion: v1, kind: ConfigMap, metadata: {name: same}, data: {a: x, a: z}}
            ---
            apiVersion: v1
            kind: Service
            metadata: {name: web}
            spec: {type: NodePort, clusterIP: "", ports: [{port: 80, nodePort: null}]}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: on-test, HOOK: test}}}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: on-both, HOOK: "pre-install, Pre-Upgrade"}}}
            ---
            apiVersion: batch/v1
            kind: Job
            metadata: {name: migrate, HOOK: "post-install,post-upgrade"}}
            spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: "migrate:1"}]}}}
            ---
            """;

    private static final String FIRST = IN_BOTH_VERSIONS + """
            {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: x, dropped: z}}
            ---
            {apiVersion: NS.example.com/v1, kind: Gadget, metadata: {name: lamp}, spec: {a: x, dropped: z}}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: old}}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: NS-old, namespace: kube-public}}
            ---
            {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: NS}}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: on-install, HOOK: pre-install}}}
            """;

    private static final String SECOND = IN_BOTH_VERSIONS + """
            {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: x}}
            ---
            {apiVersion: NS.example.com/v1, kind: Gadget, metadata: {name: lamp}, spec: {a: x}}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: new}}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: NS-new, namespace: kube-public}}
            """;

    private final Path helm = TestTool.HELM.program();
    private final ObjectRef migrate = new ObjectRef("batch/v1", "Job", ns, "migrate");
    private final List<ObjectRef> kinds = List.of(
            settings,
            new ObjectRef("v1", "ConfigMap", "kube-public", ""),
            new ObjectRef("rbac.authorization.k8s.io/v1", "ClusterRole", "", ""),
            service,
            migrate,
            gadgets,
            gadget);

    @TempDir
    Path folder;

    @BeforeEach
    void writeChartAndPolicy() throws IOException {
        write("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}");
        propagate(policy, only(edge1), "{helmRelease: %s/shop}, {names: [%s]}".formatted(ns, gadgets.name()));
        deleteLater(hub, gadgets);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void thePlanIsWhatAnInstallAndTwoUpgradesThenDo(boolean isServerSide) throws IOException {
        String crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: %s}\n%s"
                .formatted(
                        gadgets.name(),
                        Manifests.gadgets(group, "{type: object, x-kubernetes-preserve-unknown-fields: true}"));
        write("chart/crds/gadgets.yaml", crd);
        assertThat(planAndRun(FIRST, isServerSide))
                .containsEntry(gadgets.toString(), "create")
                .doesNotContainKey(settings.named("on-test").toString());

        write("chart/crds/gadgets.yaml", crd.replace("metadata: {", "metadata: {labels: {changed: 'yes'}, "));
        // The plan covers the whole fleet, and so would list a Namespace that an earlier test has left to be withdrawn.
        eventually(() -> plan("--fail-on", "delete").orFail());
        Path forKubectl = render(SECOND.replace("a: x, a: z", "a: z"));
        ChildProcess.Exit plain = plan("-f", forKubectl, "-n", ns, "--fail-on", "DELETE,problem", "--summary");
        assertThat(plain.orFail()).contains("No policy selects", ns + "/new", "--helm-release " + ns + "/shop");
        assertThat(planAndRun(SECOND, isServerSide))
                .containsEntry(settings.toString(), "update")
                .containsEntry(gadget.toString(), "update")
                .containsEntry(migrate.toString(), "update")
                .containsEntry("ConfigMap kube-public/" + ns + "-new", "create")
                .containsEntry("ConfigMap kube-public/" + ns + "-old", "delete");

        assertThat(planAndRun("", isServerSide).values()).containsOnly("delete");
    }

    @Test
    void whatMakesHelmFailIsAProblem() throws IOException {
        String one = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: x}}";
        hub.apply(settings, "data: {a: x}");
        assertRefused(one, "--take-ownership", "invalid ownership metadata");

        hub.delete(settings);
        helm("install").awaitExit().orFail();
        hub.patch(settings, "data: {a: edited}");
        assertRefused(one, "--force-conflicts", "conflict");
    }

    private void assertRefused(String templates, String flag, String helmsWords) throws IOException {
        ChildProcess.Exit plan = plan("-f", render(templates), "--helm-release", ns + "/shop", "--fail-on", "problem");
        assertThat(plan.code()).as(plan.toString()).isEqualTo(3);
        assertThat(plan.err()).hasLineCount(1).contains(flag, settings.toString());
        assertThat(helm("upgrade", "--install").awaitExit().err()).contains(helmsWords);
    }

    /** Returns the planned action for each object, after checking that Helm causes exactly those. */
    private Map<String, String> planAndRun(String templates, boolean isServerSide) throws IOException {
        Map<String, JsonNode> before = copies();
        ChildProcess.Exit plan =
                plan("-f", render(templates), "--helm-release", ns + "/shop", "-o", "json", "--fail-on", "change");
        assertThat(plan.code()).as(plan.toString()).isEqualTo(3);
        Map<String, String> planned = new HashMap<>();
        Json.parse(plan.out()).forEach(step -> planned.put(Json.text(step, "object"), Json.text(step, "action")));
        planned.keySet().removeIf(object -> !object.contains(ns) || object.equals(namespace.toString()));

        try (ChildProcess upgrade = helm("upgrade", "--install", "--server-side=" + isServerSide)) {
            if (!templates.isEmpty()) {
                JsonNode earlier = before.getOrDefault(migrate.toString(), Json.object());
                eventually(() -> assertThat(copies().getOrDefault(migrate.toString(), earlier))
                        .isNotEqualTo(earlier));
                FakeControllers.endPods(edge1, migrate, 1, "Succeeded");
            }
            upgrade.awaitExit().orFail();
        }
        letDroverCatchUp();
        eventually(() -> assertThat(actions(before, copies())).isEqualTo(planned));
        return planned;
    }

    private static Map<String, String> actions(Map<String, JsonNode> before, Map<String, JsonNode> after) {
        Map<String, String> actions = new HashMap<>();
        before.keySet().forEach(object -> actions.put(object, after.containsKey(object) ? "update" : "delete"));
        after.keySet().forEach(object -> actions.putIfAbsent(object, "create"));
        actions.keySet()
                .removeIf(
                        object -> after.containsKey(object) && after.get(object).equals(before.get(object)));
        return actions;
    }

    /** This test's copies on the edge, without what changes when a status does. */
    private Map<String, JsonNode> copies() {
        Map<String, JsonNode> copies = new HashMap<>();
        for (ObjectRef kind : kinds.stream().filter(edge1::serves).toList()) {
            for (JsonNode copy : edge1.listLike(kind)) {
                ((ObjectNode) copy).remove("status");
                Json.remove(copy, "/metadata", "resourceVersion", "managedFields");
                copies.put(kind.named(copy.at("/metadata/name").asText()).toString(), copy);
            }
        }
        copies.keySet().removeIf(object -> !object.contains(ns) || object.endsWith("/kube-root-ca.crt"));
        return copies;
    }

    private Path render(String templates) throws IOException {
        String hook = "labels: {app.kubernetes.io/instance: shop}, annotations: {helm.sh/hook";
        String text = templates.replace("HOOK", hook).replace("NS", ns);
        write("chart/templates/all.yaml", text);
        return write(
                "rendered.yaml", helm("template", "--include-crds").awaitExit().orFail());
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private ChildProcess helm(String command, Object... flags) {
        Stream<Object> common =
                Stream.of(helm, command, "shop", folder.resolve("chart"), "--kubeconfig", hub.kubeconfig(), "-n", ns);
        return new ChildProcess(Stream.concat(common, Stream.of(flags)), Map.of());
    }

    private ChildProcess.Exit plan(Object... flags) {
        Stream<Object> common = Stream.of("plan", "--kubeconfig", hub.kubeconfig());
        return ChildProcess.drover(Stream.concat(common, Stream.of(flags)).toList(), Map.of())
                .awaitExit();
    }
}
