package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.placement.rules.BuiltInExclusions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Takes a manifest of every built-in kind through its life twice: through Drover to edge-1, and by
 * {@code kubectl apply} on edge-2. After each step, the two edges must hold the same.
 */
@Tag("slow")
@NeedsProcessBackend
public class KubectlParityIT extends FleetTestBase {
    private static final List<String> STEPS = List.of("create", "change", "empty");

    @TempDir
    Path folder;

    @Test
    void everyBuiltInKindIsWhatKubectlMakesOfIt() throws IOException {
        Set<String> served = kindsOn(edge1);
        List<JsonNode> cases = cases();
        assertThat(cases.stream()
                        .map(each -> ObjectKey.of(each.path("create")).kind().toString()))
                .as("the kinds in kubectl-parity.yaml")
                .containsAll(served);
        served.retainAll(kindsOn(hub));
        cases = cases.stream()
                .filter(each ->
                        served.contains(ObjectKey.of(each.path("create")).kind().toString()))
                .toList();
        List<ObjectNode> manifests = cases.stream().map(each -> labelled()).toList();
        applyForThisTest(edge2, namespace, Manifests.EMPTY);
        eventually(() -> assertThat(List.of(hub, edge2))
                .allMatch(cluster -> cluster.has(new ObjectRef("v1", "ServiceAccount", ns, "default"))));
        propagate(policy, only(edge1), "{selector: {matchLabels: {parity: %s}}}".formatted(ns));

        Path file = folder.resolve("manifests.json");
        try {
            for (String step : STEPS) {
                for (int index = 0; index < cases.size(); index++) {
                    mergePatch(manifests.get(index), cases.get(index).path(step));
                    manifests.get(index).withObject("/metadata/labels").put("step", step);
                }
                Files.writeString(file, manifests.stream().map(Json::write).collect(Collectors.joining("\n")));
                List.of(hub, edge2).forEach(cluster -> run(cluster, "apply", "-f", file));
                awaitParity(manifests, step);
                awaitTrue(policy, "Applied");
            }
            Map<String, Long> writes = writesToCopies();
            fleet.restartAll();
            letDroverCatchUp();
            assertThat(writesToCopies()).as("writes after a restart").isEqualTo(writes);
        } finally {
            List.of(hub, edge2)
                    .forEach(cluster -> run(cluster, "delete", "--wait=false", "--ignore-not-found", "-f", file));
        }
        awaitParity(manifests, "remove");
    }

    /** Without the kinds of the ledger and of the barrier's marker, and those that the edge itself keeps writing. */
    private Map<String, Long> writesToCopies() {
        Map<String, Long> writes = edge1.writes("");
        writes.keySet()
                .removeAll(Set.of("configmaps", "runtimeclasses", "leases", "events", "endpoints", "endpointslices"));
        return writes;
    }

    private void awaitParity(List<ObjectNode> manifests, String step) {
        eventually(() -> SoftAssertions.assertSoftly(softly -> {
            for (ObjectNode manifest : manifests) {
                ObjectKey key = ObjectKey.of(manifest);
                ObjectRef ref = new ObjectRef(
                        manifest.path("apiVersion").asText(), key.kind().name(), key.namespace(), key.name());
                String expected = comparable(edge2.get(ref));
                softly.assertThat(expected.isEmpty()).as("%s is gone", ref).isEqualTo(step.equals("remove"));
                softly.assertThat(comparable(edge1.get(ref)))
                        .as(() -> "%s after the step %s; %s"
                                .formatted(ref, step, hub.get(policy).at("/status/problems")))
                        .isEqualTo(expected);
            }
        }));
    }

    /** An object without what differs between any two clusters, and without the records of Drover and kubectl. */
    private static String comparable(JsonNode stored) {
        if (!(stored instanceof ObjectNode object)) {
            return "";
        }
        String uid = object.at("/metadata/uid").asText();
        object.remove("status");
        ObjectNode metadata =
                object.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
        metadata.withObjectProperty("labels").remove(Ownership.LABELS);
        metadata.withObjectProperty("annotations").remove(Ownership.ANNOTATIONS).remove(Ownership.LAST_APPLIED);
        if (object.path("kind").asText().equals("CertificateSigningRequest")) {
            Json.remove(object, "/spec", "username", "uid", "groups", "extra");
        }
        return Json.write(object)
                .replace(uid, "UID")
                .replaceAll("kube-api-access-\\w{5}", "kube-api-access")
                .replaceAll("(\"clusterIPs?\":\\[?)\"[0-9.]+\"", "$1\"allocated\"")
                .replaceAll("([nN]odePort\":)(?!30007)\\d+", "$1\"allocated\"");
    }

    private List<JsonNode> cases() throws IOException {
        try (InputStream text = getClass().getResourceAsStream("/kubectl-parity.yaml")) {
            return TestCluster.yaml(new String(text.readAllBytes(), StandardCharsets.UTF_8).replace("NAME", ns))
                    .path("cases")
                    .valueStream()
                    .toList();
        }
    }

    private ObjectNode labelled() {
        return (ObjectNode) TestCluster.yaml("metadata: {labels: {parity: %s}}".formatted(ns));
    }

    /** The built-in kinds that a policy can select. */
    private static Set<String> kindsOn(TestCluster cluster) {
        return run(cluster, "api-resources", "--verbs=create,watch", "--no-headers")
                .lines()
                .map(line -> line.split(" +"))
                .map(columns -> Kind.of(columns[columns.length - 3], columns[columns.length - 1]))
                .filter(kind -> !kind.group().contains(".") || kind.group().endsWith(".k8s.io"))
                .filter(kind -> !BuiltInExclusions.excludes(kind))
                .map(Kind::toString)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static String run(TestCluster cluster, Object... arguments) {
        return cluster.kubectl(arguments).orFail();
    }

    private static void mergePatch(ObjectNode target, JsonNode patch) {
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                target.remove(name);
            } else if (value.isObject()) {
                mergePatch(target.withObjectProperty(name), value);
            } else {
                target.set(name, value);
            }
        });
    }
}
