package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.EMPTY;
import static dev.drover.itest.support.Manifests.RED;
import static dev.drover.itest.support.Manifests.SERVICE;
import static dev.drover.itest.support.Manifests.deployment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests what reaches an edge, and what the hub's status says when an object cannot be delivered. */
public class DeliveryIT extends FleetTestBase {
    @Test
    void anEditReachesEveryEdgeAndAFieldDroppedOnTheHubGoes() {
        String first = "{colour: red, size: large}";
        hub.apply(settings, "data: " + first);
        propagate(EVERY_EDGE);
        awaitOn(settings, edge1, edge2);
        String uid = edge1.uid(settings);

        // The return to an earlier value must not be mistaken for a repeat.
        for (String data : List.of("{colour: blue}", first)) {
            hub.apply(settings, "data: " + data);
            fleet.edges.forEach(edge -> awaitField(edge, settings, "/data", data));
        }
        assertThat(edge1.uid(settings)).isEqualTo(uid);
    }

    @Test
    void textArrivesUnchangedWhateverItHolds() {
        ObjectNode patch = Json.object();
        ObjectNode data = patch.putObject("data")
                .put("emoji", "🐑 żółć 羊")
                .put("controls", "a\u007fb\u0085c\u2028d\u2029e\ufefff\u0001g")
                .put("blanks", " \ttrailing \r\n\n")
                .put("placeholders", "{{drover.hub.id}} {{missing}} ${body} ${header.DroverEdge} $simple{body}")
                .put("escapes", "\\u0041 \\n \"quoted\" $1")
                .put("empty", "");
        hub.apply(settings, EMPTY);
        hub.patch(settings, patch);
        propagate(only(edge1));

        awaitTrue(policy, "Applied");
        assertThat(edge1.get(settings).path("data")).isEqualTo(data);
    }

    @Test
    void objectsWithOddNamesAreDeliveredAndWithdrawn() {
        ObjectRef role = new ObjectRef("rbac.authorization.k8s.io/v1", "Role", ns, "");
        List<ObjectRef> odd = List.of(
                role.named("system:viewer"),
                role.named("Team A+B?c=d&e#f"),
                role.named("{{name}} ${body}"),
                role.named("owca-🐑"),
                settings.named("n".repeat(253)));
        odd.forEach(ref -> hub.apply(ref, EMPTY));
        hub.apply(settings, RED);
        propagate(only(edge1));
        odd.forEach(ref -> awaitOn(ref, edge1));
        awaitTrue(policy, "Applied");

        odd.forEach(hub::delete);
        odd.forEach(this::awaitGone);
    }

    @Test
    void aClusterScopedObjectIsDeliveredAndWithdrawn() {
        ObjectRef role = new ObjectRef("rbac.authorization.k8s.io/v1", "ClusterRole", "", ns);
        String rules = "[{apiGroups: [apps], resources: [deployments], verbs: [get]}]";
        applyForThisTest(hub, role, "rules: " + rules);
        propagate(policy, EVERY_EDGE, "{kinds: [clusterroles], names: [%s]}".formatted(ns));
        fleet.edges.forEach(edge -> awaitField(edge, role, "/rules", rules));

        hub.delete(policy);
        awaitGone(role);
    }

    @Test
    void copiesFollowTheLabelsOfObjectsAndEdges() {
        hub.apply(settings, "metadata: {labels: {ship: %s}}".formatted(ns));
        label(edge1, "here");
        propagate(
                policy,
                "{selector: {matchLabels: {%s: here}}}".formatted(ns),
                "{selector: {matchLabels: {ship: %s}}}".formatted(ns));
        awaitOn(settings, edge1);

        label(edge2, "here");
        label(edge1, "null");
        awaitOn(settings, edge2);

        hub.apply(settings, EMPTY);
        awaitGone(settings);
    }

    private void label(TestCluster edge, String value) {
        hub.patch(ObjectRef.ofEdge(edge.name()), "metadata: {labels: {%s: %s}}".formatted(ns, value));
    }

    @Test
    void aChangeThatAnEdgeFindsImmutableIsRejectedAndTheOldCopyStays() {
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitOn(settings, edge1, edge2);
        edge1.patch(settings, "immutable: true");

        hub.apply(settings, BLUE);

        assertThat(awaitProblem(edge1, settings, "Rejected")).contains("immutable");
        awaitField(edge2, settings, "/data/colour", "blue");
        assertField(edge1, settings, "/data/colour", "red");
    }

    @Test
    void eachEdgeAllocatesItsOwnClusterIp() {
        hub.apply(service, SERVICE);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Applied");

        assertThat(List.of(hub, edge1, edge2))
                .extracting(
                        cluster -> cluster.get(service).at("/spec/clusterIP").asText())
                .allMatch(address -> address.startsWith("10."))
                .doesNotHaveDuplicates();
    }

    @Test
    @NeedsProcessBackend
    void theHubShowsTheWeakestEdgeSoRolloutStatusSpeaksForTheFleet() {
        applyForThisTest(edge2, namespace, EMPTY);
        edge2.apply(web, deployment(1, "theirs:1"));
        hub.apply(web, deployment(2, "web:1"));
        propagate(EVERY_EDGE);
        awaitProblem(edge2, web, "Conflict");
        awaitField(edge1, web, "/status/readyReplicas", "2");
        assertThat(rolloutStatus("3s").err()).contains("timed out");
        assertThat(readyOnHub()).isZero();

        edge2.delete(web);
        assertThat(rolloutStatus("90s").orFail()).contains("successfully rolled out");
        fleet.edges.forEach(edge -> assertField(edge, web, "/status/readyReplicas", "2"));
        assertThat(readyOnHub()).isEqualTo(2);

        hub.apply(web, deployment(2, "web:broken"));
        awaitProblem(edge1, web, "NotReady");
        assertThat(rolloutStatus("2s").err()).contains("timed out");
    }

    private ChildProcess.Exit rolloutStatus(String timeout) {
        return hub.kubectl("rollout", "status", "deployment/web", "--namespace", ns, "--timeout", timeout);
    }

    @Test
    void aSecretsValueIsInNoProblemOrLogLineThoughTheEdgeQuotesIt() {
        String value = "correct horse battery staple";
        String encoded = Base64.getEncoder().encodeToString(value.getBytes(StandardCharsets.UTF_8));
        String body = "data: {password: %s}".formatted(encoded);
        ObjectRef secret = new ObjectRef("v1", "Secret", ns, "login");
        applyForThisTest(edge1, namespace, EMPTY);
        refuseSecretsAndQuoteThem(edge1);
        eventually(() -> assertThat(edge1.dryRun(secret, body).message()).contains(encoded));

        hub.apply(secret, body);
        propagate(EVERY_EDGE);

        assertThat(awaitProblem(edge1, secret, "Rejected")).contains("too weak");
        awaitField(edge2, secret, "/data/password", encoded);
        assertThat(List.of(hub.get(policy).toString(), fleet.command("status"), drover.log()))
                .allSatisfy(text -> assertThat(text).doesNotContain(value, encoded));
    }

    private void refuseSecretsAndQuoteThem(TestCluster edge) {
        String admission = "admissionregistration.k8s.io/v1";
        ObjectRef refusal = new ObjectRef(admission, "ValidatingAdmissionPolicy", "", ns);
        assumeTrue(edge.serves(refusal), "admission policies need Kubernetes 1.30");
        applyForThisTest(edge, refusal, """
                spec:
                  matchConstraints:
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE]}]
                  validations:
                    - {expression: "false", messageExpression: "'too weak: ' + string(object.data.password)"}
                """.formatted(ns));
        applyForThisTest(
                edge,
                new ObjectRef(admission, "ValidatingAdmissionPolicyBinding", "", ns),
                "spec: {policyName: %s, validationActions: [Deny]}".formatted(ns));
    }
}
