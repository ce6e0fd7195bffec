package dev.drover.itest.team;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Gives each test's namespace an EdgeGrant and a TeamPropagation. edge-1 is a push edge, and edge-2 a pull edge. */
@Tag("slow")
@PullEdges("edge-2")
abstract class TeamLimitsTestBase extends FleetTestBase {
    static final String RBAC = "rbac.authorization.k8s.io/v1";

    final ObjectRef grant = new ObjectRef("drover.dev/v1alpha1", "EdgeGrant", "", ns);
    final ObjectRef teamPolicy = new ObjectRef("drover.dev/v1alpha1", "TeamPropagation", ns, "app");
    final ObjectRef teamBinding = new ObjectRef(RBAC, "RoleBinding", ns, "drover:team");
    final String user = "drover:team:" + ns;

    @BeforeEach
    void deleteTheGrantLater() {
        deleteLater(hub, grant);
    }

    /** Grants every edge. The fields start with a comma. */
    void grant(String fields) {
        hub.apply(grant, "spec: {namespaces: [%s], clusters: {}%s}".formatted(ns, fields));
    }

    void ship(String spec) {
        hub.apply(teamPolicy, "spec: {" + spec + "}");
    }

    static String bindingTo(String clusterRole, String subject) {
        return ("{roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s},"
                        + " subjects: [{kind: User, name: '%s'}]}")
                .formatted(clusterRole, subject);
    }

    /** Waits until the team's policy shows this problem of an object on each of the edges. */
    void awaitTeamProblem(ObjectRef object, String reason, String words, TestCluster... edges) {
        for (TestCluster edge : edges) {
            eventually(() -> assertThat(hub.get(teamPolicy).at("/status/problems"))
                    .anyMatch(problem -> problem.path("cluster").asText().equals(edge.name())
                            && problem.path("object").asText().equals(object.toString())
                            && problem.path("reason").asText().equals(reason)
                            && problem.path("message").asText().contains(words)));
        }
    }

    void awaitFieldEverywhere(ObjectRef object, String pointer, String expected) {
        fleet.edges.forEach(edge -> awaitField(edge, object, pointer, expected));
    }
}
