package dev.drover.itest.cli;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PushOnly;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the output of {@code plan}, {@code explain} and {@code status --edge} with what the pipeline does. */
class PlanIT extends FleetTestBase {
    private static final String SHOP = """
            {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {%s}}
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: %s}}
            ---
            {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, %s}
            ---
            {apiVersion: v1, kind: Service, metadata: {name: web}, %s}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            %s
            ---
            apiVersion: drover.dev/v1alpha1
            kind: Propagation
            metadata: {name: %s}
            spec: {clusters: %s, objects: [%s]}
            """;

    private final ObjectRef secret = new ObjectRef("v1", "Secret", ns, "db");
    private final ObjectRef claim = new ObjectRef("v1", "PersistentVolumeClaim", ns, "data");

    @TempDir
    Path folder;

    private Path shop(String data, String password, String clusters) throws IOException {
        return file(SHOP.formatted(
                data,
                password,
                Manifests.CLAIM,
                Manifests.SERVICE,
                Manifests.deployment(),
                ns,
                clusters,
                wholeNamespace));
    }

    private Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "", ".yaml"), text);
    }

    /** Only this test's steps: the copies of an earlier one may still be on their way out. */
    private List<String> plan(Object... flags) {
        Object[] arguments =
                Stream.concat(Stream.of("plan", "-o", "json"), Stream.of(flags)).toArray();
        return Json.parse(fleet.command(arguments))
                .valueStream()
                .map(step -> step(
                        step.path("action").asText(),
                        step.path("object").asText(),
                        step.path("cluster").asText()))
                .filter(step -> step.contains(ns))
                .toList();
    }

    private static String step(String action, Object object, Object edge) {
        return action + " " + object + " on " + edge;
    }

    /** Tells what became of a copy between two reads of it. */
    private static Optional<String> action(JsonNode before, JsonNode after) {
        if (before.isMissingNode() || after.isMissingNode()) {
            return before.equals(after) ? Optional.empty() : Optional.of(before.isMissingNode() ? "create" : "delete");
        }
        if (Ownership.owner(after).isEmpty()) {
            return Optional.of("release");
        }
        return Stream.of("/data", "/spec").allMatch(part -> before.at(part).equals(after.at(part)))
                ? Optional.empty()
                : Optional.of("update");
    }

    @Test
    @PushOnly("a plan foresees no drift on a pull edge")
    void aPlanIsWhatThePipelineThenDoes() throws IOException {
        Path first = shop("colour: red, size: big", "hunter2", EVERY_EDGE);
        hub.kubectl("apply", "-n", ns, "-f", first).orFail();
        awaitTrue(policy, "Ready");
        assertThat(plan("-n", ns, "-f", first)).isEmpty();

        drover.kill();
        edge1.patch(web, "spec: {replicas: 7}");
        edge1.delete(service);
        Path second = shop("colour: red", "hunter3", only(edge1));
        List<ObjectRef> objects = List.of(namespace, settings, secret, claim, service, web);
        Map<TestCluster, List<JsonNode>> before = fleet.edges.stream()
                .collect(Collectors.toMap(
                        edge -> edge, edge -> objects.stream().map(edge::get).toList()));
        Supplier<List<Object>> writes = () -> fleet.edges.stream()
                .flatMap(edge -> Stream.of("secrets", "deployments", "services", "persistentvolumeclaims")
                        .<Object>map(edge.writes("")::get))
                .toList();
        List<Object> written = writes.get();
        JsonNode onHub = hub.get(settings);

        List<String> planned = plan("-n", ns, "-f", second);

        assertThat(writes.get()).isEqualTo(written);
        assertThat(hub.get(settings)).isEqualTo(onHub);
        assertThat(planned).hasSize(10).contains(step("release", namespace, edge2), step("update", web, edge1));
        hub.kubectl("apply", "-n", ns, "-f", second).orFail();
        assertThat(plan()).isEqualTo(planned);
        drover.start();
        eventually(() -> {
            List<String> done = new ArrayList<>();
            before.forEach((edge, seen) ->
                    objects.forEach(object -> action(seen.get(objects.indexOf(object)), edge.get(object))
                            .ifPresent(action -> done.add(step(action, object, edge)))));
            assertThat(done).containsExactlyInAnyOrderElementsOf(planned);
        });
        emptyEdgesLater();
    }

    @Test
    @PushOnly("a plan foresees no conflict on a pull edge")
    void aFileMayBringItsNamespaceItsKindAndAnEdgeAndIsRenderedAsUnderRun() throws IOException {
        Path routes = Files.createDirectory(folder.resolve("routes"));
        Files.copy(ChildProcess.PROJECT.resolve("config/examples/routes/name-the-edge.yaml"), routes.resolve("a.yaml"));
        Files.writeString(routes.resolve("b.yaml"), """
                - from: {uri: "kamelet:hub-source", steps: [{log: {message: consumed, loggingLevel: ERROR}}]}
                """);
        applyForThisTest(edge2, ObjectRef.ofNamespace(ns + "-new"), Manifests.EMPTY);
        edge2.apply(new ObjectRef("v1", "Secret", ns + "-new", "db"), Manifests.EMPTY);
        Path file = file("""
                {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: "\\e[31mred"}}
                ---
                {apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: hunter2}}
                ---
                {apiVersion: %1$s.example.com/v1, kind: Gadget, metadata: {name: lamp}, spec: {watts: 5}}
                ---
                {apiVersion: v1, kind: Namespace, metadata: {name: %1$s-new}}
                ---
                apiVersion: drover.dev/v1alpha1
                kind: EdgeCluster
                metadata: {name: far}
                spec: {push: {secretName: far}}
                ---
                apiVersion: drover.dev/v1alpha1
                kind: Propagation
                metadata: {name: %1$s}
                spec:
                  clusters: {selector: {}}
                  objects: [{namespaces: [%1$s-new], kinds: [cm, secrets, gadget]}]
                  dependencies: true
                ---
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: gadgets.%1$s.example.com}
                %2$s
                """.formatted(ns, Manifests.gadgets(group, Manifests.ANY_SCHEMA)));

        ChildProcess.Exit exit = ChildProcess.drover(
                        List.of(
                                "plan",
                                "-n",
                                ns + "-new",
                                "-f",
                                file,
                                "--routes",
                                routes,
                                "--kubeconfig",
                                hub.kubeconfig()),
                        Map.of())
                .awaitExit();

        assertThat(exit.code()).isEqualTo(1);
        assertThat(exit.out())
                .contains(
                        "create Namespace " + ns + "-new on edge-1\n",
                        "create " + gadgets + " on edge-1, edge-2\n",
                        "create Gadget " + ns + "-new/lamp on edge-1, edge-2\n",
                        "edge: edge-2",
                        "password: ***",
                        "This is incomplete for far: Secret drover-system/far does not exist")
                .containsPattern("Conflict +Secret " + ns + "-new/db +edge-2 ")
                .doesNotContain("hunter2", "aHVudGVyMg", "\033");
        assertThat(exit.err()).hasLineCount(1).contains("far could not be read");
        assertThat(hub.has(gadgets)).isFalse();
    }

    @Test
    void whatAMisspelledExceptionMayMeanIsNeitherPlannedNorSent() throws IOException {
        hub.apply(settings, Manifests.RED);
        hub.apply(secret, Manifests.EMPTY);
        Path file = file("""
                apiVersion: drover.dev/v1alpha1
                kind: Propagation
                metadata: {name: %s}
                spec: {clusters: %s, objects: [%s], except: [{kinds: [Secrte]}]}
                """.formatted(ns, only(edge1), wholeNamespace));
        String cause = "except names Secrte, but the hub serves no such kind, and it may mean Secret";
        assertThat(fleet.command("plan", "-f", file))
                .contains("create " + settings, cause)
                .doesNotContain("create " + secret);

        hub.kubectl("apply", "-f", file).orFail();
        awaitOn(settings, edge1);
        assertThat(awaitProblem(edge1, secret, "KindMissing")).contains(cause);
        assertThat(fleet.command("explain", "-n", ns, "secret/db")).contains(cause);
        assertThat(edge1.has(secret)).isFalse();
    }

    @Test
    void aCopyThatCannotChangeIsInTheJsonWithItsReason() {
        hub.apply(settings, Manifests.RED);
        hub.apply(policy, """
                spec:
                  clusters: %s
                  objects: [%s]
                  overrides: [{objects: {kinds: [cm]}, patch: [{op: remove, path: /data/absent}]}]
                """.formatted(only(edge1), wholeNamespace));
        awaitProblem(edge1, settings, "RenderFailed");
        assertThat(Json.parse(fleet.command("plan", "-o", "json")).valueStream())
                .filteredOn(step -> step.path("object").asText().equals(settings.toString()))
                .map(step ->
                        step.path("action").asText() + " " + step.path("reason").asText())
                .containsExactly("none RenderFailed");
    }

    @Test
    void aMistakeInAPolicyIsNamed() throws IOException {
        Path file = file("""
                apiVersion: drover.dev/v1alpha1
                kind: Propagation
                metadata: {name: shop}
                spec: {clusters: {selector: {}}, objects: [{names: [a]}], onRemove: Orphan}
                """);

        ChildProcess.Exit exit = ChildProcess.drover(
                        List.of("plan", "-f", file, "--kubeconfig", hub.kubeconfig()), Map.of())
                .awaitExit();

        assertThat(exit.code()).isEqualTo(1);
        assertThat(exit.err()).hasLineCount(1).contains(file + ", line 1", "Propagation shop", "spec.onRemove");
    }

    @Test
    void eachCopyHasItsStateAndEachEdgeItsReason() {
        hub.apply(web, Manifests.deployment(1, "nginx:broken"));
        hub.apply(policy, """
                spec:
                  clusters: {selector: {}}
                  objects: [{namespaces: [%s], kinds: [deploy, svc]}]
                  overrides: [{objects: {kinds: [svc]}, merge: {spec: {type: Sideways}}}]
                  rollout: {waves: [{matchLabels: {name: edge-1}}]}
                """.formatted(ns));
        hub.apply(service, Manifests.SERVICE);
        propagate(policy.named(ns + "-idle"), "{selector: {matchLabels: {region: moon}}}", wholeNamespace);
        propagate(policy.named(ns + "-other"), EVERY_EDGE, "{namespaces: [%s], kinds: [Job]}".formatted(ns));
        awaitProblem(edge1, service, "Rejected");
        awaitProblem(edge1, web, "NotReady");

        assertThat(fleet.command("status", "--edge", "edge-1"))
                .containsPattern(service + " +Rejected +" + ns + " .*Sideways")
                .containsPattern(web + " +NotReady ");

        JsonNode told = Json.parse(fleet.command("explain", "DEPLOYMENTS/web", "-n", ns, "-o", "json"));
        assertThat(told.at("/ruledOut/0/field").asText()).isEqualTo("objects[0].kinds");
        JsonNode second = told.at("/clusters/1");
        assertThat(Json.strings(second.path("policies"))).containsExactly(ns);
        assertThat(second.at("/ruledOut/0/field").asText()).isEqualTo("clusters.selector");
        assertThat(second.path("state").asText()).isEqualTo("Held");
        assertThat(second.path("message").asText()).contains("it would be created", "waits for wave 1");
    }
}
