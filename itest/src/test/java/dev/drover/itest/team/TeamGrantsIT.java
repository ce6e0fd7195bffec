package dev.drover.itest.team;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Ownership;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests what edges hold of a team as its EdgeGrant shrinks or ends, and where its Namespace is someone else's. */
class TeamGrantsIT extends TeamLimitsTestBase {
    private static final String LEVEL = "/metadata/labels/pod-security.kubernetes.io~1enforce";

    @Test
    void anothersNamespaceIsOpenOnlyWhileItHasTheLabelOfThisHub() {
        emptyEdgesLater();
        fleet.edges.forEach(edge -> edge.apply(namespace, "metadata: {labels: {drover.dev/team: another-hub}}"));
        hub.apply(settings, Manifests.RED);
        grant("");
        ship("");
        awaitTeamProblem(settings, "Conflict", "this hub did not create", edge1, edge2);
        assertThat(Stream.of(settings, teamBinding))
                .allMatch(each -> edgesHolding(each).isEmpty());

        String hubId = hub.uid(ObjectRef.ofNamespace("kube-system"));
        fleet.edges.forEach(
                edge -> edge.patch(namespace, "metadata: {labels: {drover.dev/team: '%s'}}".formatted(hubId)));
        awaitTrue(teamPolicy, "Ready");
        awaitFieldEverywhere(namespace, LEVEL, "baseline");

        fleet.edges.forEach(edge -> edge.patch(namespace, "metadata: {labels: {drover.dev/team: null}}"));
        awaitGone(teamBinding);
        hub.apply(settings, Manifests.BLUE);
        awaitTeamProblem(settings, "Conflict", "this hub did not create", edge1, edge2);
        awaitFieldEverywhere(settings, "/data/colour", "red");

        hub.delete(grant);
        awaitGone(settings);
        assertThat(edgesHolding(namespace)).containsExactly(edge1, edge2);
    }

    @Test
    void aTeamKeepsNoRightsThatItGaveItselfUnderALargerRole() {
        ObjectRef own = teamBinding.named("keep-admin");
        hub.apply(
                own,
                "{metadata: {annotations: {drover.dev/on-removal: Orphan}}, "
                        + bindingTo("admin", user).substring(1));
        hub.apply(settings, Manifests.RED);
        grant(", clusterRole: admin, podSecurity: privileged");
        ship("objects: [{kinds: [ConfigMap, RoleBinding]}], createOnly: true");
        awaitTrue(teamPolicy, "Ready");

        grant(", clusterRole: view, podSecurity: restricted");
        awaitFieldEverywhere(teamBinding, "/roleRef/name", "view");
        awaitFieldEverywhere(namespace, LEVEL, "restricted");
        awaitTeamProblem(own, "Forbidden", user, edge1, edge2);
        assertThat(edgesHolding(own)).isEmpty();

        hub.apply(settings.named("later"), Manifests.RED);
        awaitTeamProblem(settings.named("later"), "Forbidden", user, edge1, edge2);
    }

    @Test
    void whenAGrantEndsTheBindingGoesFirstAndNothingOfTheTeamsKeepsACopy() {
        ObjectRef claim = new ObjectRef("v1", "PersistentVolumeClaim", ns, "data");
        emptyEdgesLater();
        hub.apply(claim, "metadata: {annotations: {drover.dev/on-removal: Delete}}\n" + Manifests.CLAIM);
        hub.apply(settings, "metadata: {annotations: {drover.dev/on-removal: Orphan}}\n" + Manifests.RED);
        hub.apply(service, Manifests.SERVICE);
        grant("");
        ship("onRemoval: Orphan");
        awaitTrue(teamPolicy, "Applied");
        ship("onRemoval: Orphan, suspend: true, rollout: {waves: [{matchLabels: {name: edge-1}}], approve: [1]}");
        awaitField(hub, teamPolicy, "/status/observedGeneration", "2");
        long since = hub.revision();

        hub.delete(grant);
        awaitGone(settings);
        awaitGone(service);
        for (TestCluster edge : fleet.edges) {
            eventually(() -> assertThat(Ownership.label(edge.get(claim), Ownership.RELEASED_BY))
                    .isNotEmpty());
            assertThat(lastVersion(edge, teamBinding, since)).isLessThan(lastVersion(edge, settings, since));
        }
    }

    /** The resource version of an object's deletion. */
    private static long lastVersion(TestCluster edge, ObjectRef object, long since) {
        return edge.versionsLike(object, since).stream()
                .map(each -> each.path("metadata"))
                .filter(metadata -> metadata.path("name").asText().equals(object.name()))
                .mapToLong(metadata -> metadata.path("resourceVersion").asLong())
                .max()
                .orElseThrow();
    }

    @Test
    void aTeamTakesOverAnAdminsCopyWithoutRestartingIt() {
        hub.apply(web, Manifests.deployment());
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
        List<String> uids = fleet.edges.stream().map(edge -> edge.uid(web)).toList();
        grant("");
        ship("");
        awaitTrue(teamPolicy, "Ready");

        hub.delete(policy);
        awaitFieldEverywhere(
                web, "/metadata/annotations/drover.dev~1policies", "TeamPropagation.drover.dev/" + ns + "/app");
        letDroverCatchUp();
        assertThat(fleet.edges.stream().map(edge -> edge.uid(web))).isEqualTo(uids);
        awaitFieldEverywhere(namespace, LEVEL, "baseline");
    }
}
