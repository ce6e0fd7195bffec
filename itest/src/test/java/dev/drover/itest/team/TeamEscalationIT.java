package dev.drover.itest.team;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Ownership;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tries each field and annotation by which a team's policy or object might get more than the team's EdgeGrant. */
class TeamEscalationIT extends TeamLimitsTestBase {
    private static final String POD = "spec: {containers: [{name: main, image: 'web:1'}]}";

    private final ObjectRef secret = new ObjectRef("v1", "Secret", ns, "password");
    private final ObjectRef quota = new ObjectRef("v1", "ResourceQuota", ns, "limits");
    private final ObjectRef otherNamespace = ObjectRef.ofNamespace(ns + "-b");
    private final ObjectRef otherSettings = new ObjectRef("v1", "ConfigMap", ns + "-b", "settings");

    @Test
    void anOverrideGetsNoOtherIdentityNoPrivilegeAndNoValueOfTheEdge() {
        ObjectRef pod = new ObjectRef("v1", "Pod", ns, "debug");
        ObjectRef account = new ObjectRef("v1", "ServiceAccount", ns, "default");
        hub.apply(account, Manifests.EMPTY);
        hub.apply(pod, POD);
        hub.apply(settings, Manifests.RED);
        hub.apply(service, Manifests.SERVICE);
        hub.apply(secret, "stringData: {token: '${edge.secret.token}'}");
        grant("");
        ship("""
                overrides: [
                  {objects: {kinds: [ConfigMap]}, merge: {metadata: {namespace: kube-system}}},
                  {objects: {kinds: [Service]}, merge: {apiVersion: %s, kind: ClusterRoleBinding}},
                  {objects: {kinds: [Pod]}, merge: {spec: {hostPID: true}}},
                  {objects: {kinds: [Secret]}, substitute: true}]""".formatted(RBAC));

        awaitTeamProblem(settings, "RenderFailed", "same apiVersion, kind, namespace and name", edge1, edge2);
        awaitTeamProblem(service, "RenderFailed", "same apiVersion, kind, namespace and name", edge1, edge2);
        awaitTeamProblem(secret, "RenderFailed", "cannot read an edge's Secret", edge1, edge2);
        awaitTeamProblem(pod, "Forbidden", "violates PodSecurity \"baseline", edge1, edge2);
        assertThat(Stream.of(pod, settings, service, secret))
                .allMatch(each -> edgesHolding(each).isEmpty());
    }

    @Test
    void noNameInARuleReachesOutsideTheNamespaceOrReplacesTheTeamsRoleBinding() {
        applyForThisTest(hub, otherNamespace, Manifests.EMPTY);
        hub.apply(otherSettings, Manifests.RED);
        hub.apply(settings, Manifests.RED);
        hub.apply(teamBinding, bindingTo("cluster-admin", user));
        hub.apply(quota, "spec: {hard: {pods: 5}}");
        grant("");
        ship("objects: [{names: [settings, limits, %s]}, {namespaces: [%s-b]}, {kinds: [RoleBinding, ClusterRole]}]"
                .formatted(ns, ns));

        awaitTrue(teamPolicy, "Ready");
        assertField(hub, teamPolicy, "/status/copies/desired", "2");
        awaitFieldEverywhere(teamBinding, "/roleRef/name", "edit");
        assertThat(Stream.of(otherNamespace, quota))
                .allMatch(each -> edgesHolding(each).isEmpty());
    }

    @Test
    void dependenciesBringNoCrdAndTheEdgeRefusesAKindThatTheRoleLacks() {
        defineGadgets(hub, Manifests.ANY_SCHEMA);
        defineGadgets(edge1, Manifests.ANY_SCHEMA);
        hub.apply(gadget, "spec: {}");
        hub.apply(secret, "stringData: {token: one}");
        hub.apply(
                web,
                Manifests.deployment().replace("name: main,", "name: main, envFrom: [{secretRef: {name: password}}],"));
        grant("");
        ship("dependencies: true, objects: [{kinds: [Gadget, Deployment]}]");

        awaitOn(secret, edge1, edge2);
        awaitTeamProblem(gadget, "Forbidden", user, edge1);
        awaitTeamProblem(gadget, "KindMissing", "Gadget", edge2);
        assertThat(edge2.has(gadgets)).isFalse();
    }

    @Test
    void afterNamesOnlyANeighbourAndHoldsNoOneElse() {
        applyForThisTest(hub, otherNamespace, Manifests.EMPTY);
        hub.apply(otherSettings, Manifests.RED);
        hub.apply(settings, Manifests.RED);
        hub.apply(secret, "stringData: {token: one}");
        grant("");
        ship("objects: [{kinds: [ConfigMap]}], after: [%s]".formatted(ns));
        propagate(policy, EVERY_EDGE, "{namespaces: [%s-b]}".formatted(ns));

        awaitTrue(policy, "Ready");
        awaitTeamProblem(settings, "Held", ns, edge1, edge2);
        assertThat(edgesHolding(settings)).isEmpty();

        hub.apply(teamPolicy.named(ns), "spec: {objects: [{kinds: [Secret]}]}");
        awaitOn(settings, edge1, edge2);
    }

    @Test
    void labelsAndAnnotationsTakeNothingAnywhere() {
        String tags = """
                metadata:
                  labels: {ship: '%1$s'}
                  annotations: {meta.helm.sh/release-name: base, meta.helm.sh/release-namespace: '%1$s-b',
                    drover.dev/policies: 'Propagation.drover.dev//%1$s', drover.dev/count: '9000000000000000'}
                """.formatted(ns);
        ObjectRef database = new ObjectRef("apps/v1", "StatefulSet", ns, "database");
        hub.apply(grant, "spec: {namespaces: [%s], clusters: {matchLabels: {name: edge-2}}}".formatted(ns));
        hub.apply(settings, tags + Manifests.RED);
        hub.apply(
                database,
                Manifests.deployment().replace("metadata: {", "metadata: {annotations: {drover.dev/object: x}, "));
        ship("");
        awaitOn(settings, edge2);
        propagate(
                policy,
                EVERY_EDGE,
                "{selector: {matchLabels: {ship: %1$s}}}, {helmRelease: %1$s-b/base}".formatted(ns));

        awaitTeamProblem(database, "RenderFailed", "drover.dev/object", edge2);
        letDroverCatchUp();
        assertThat(edgesHolding(settings)).containsExactly(edge2);
        assertThat(Ownership.annotation(edge2.get(settings), Ownership.POLICIES))
                .isEqualTo("TeamPropagation.drover.dev/" + ns + "/app");
    }

    @Test
    void aCopyThatAnAdminReleasedIsTakenBackOnlyWithTheTeamsRights() {
        hub.apply(quota, "spec: {hard: {pods: 5}}");
        hub.apply(settings, Manifests.RED);
        hub.apply(
                policy, "spec: {clusters: %s, objects: [%s], onRemoval: Orphan}".formatted(EVERY_EDGE, wholeNamespace));
        awaitTrue(policy, "Applied");
        hub.delete(policy);
        fleet.edges.forEach(edge ->
                eventually(() -> assertThat(Ownership.label(edge.get(namespace), Ownership.RELEASED_BY))
                        .isNotEmpty()));

        hub.apply(quota, "{metadata: {annotations: {drover.dev/recreate: 'true'}}, spec: {hard: {pods: 500}}}");
        hub.apply(settings, Manifests.BLUE);
        grant("");
        ship("objects: [{kinds: [ResourceQuota, ConfigMap]}]");

        awaitFieldEverywhere(settings, "/data/colour", "blue");
        awaitTeamProblem(quota, "Forbidden", user, edge1, edge2);
        hub.delete(grant);
        awaitGone(settings);
        awaitFieldEverywhere(quota, "/spec/hard/pods", "'5'");
        emptyEdgesLater();
    }
}
