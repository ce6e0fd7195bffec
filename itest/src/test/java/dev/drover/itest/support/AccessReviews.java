package dev.drover.itest.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;

/** Asks a hub what an account may do there, with SubjectAccessReviews. */
public record AccessReviews(TestCluster hub, String user) {
    /**
     * Fails unless the account has the write permissions that Drover needs beside status, and none of the others here.
     */
    public void assertMatchDroversRole() {
        assertThat(Set.of(
                        "{verb: create, resource: events, namespace: default}",
                        "{verb: create, resource: events, namespace: team-a}",
                        "{verb: delete, group: drover.dev, resource: rolloutrequests, namespace: team-a}",
                        "{verb: patch, group: drover.dev, resource: teampropagations, subresource: status}",
                        "{verb: patch, resource: configmaps, namespace: drover-system}",
                        "{verb: create, resource: secrets, namespace: drover-system}",
                        "{verb: patch, group: coordination.k8s.io, resource: leases, namespace: drover-system}",
                        "{verb: create, group: work.open-cluster-management.io, resource: manifestworks}",
                        "{verb: patch, group: work.open-cluster-management.io, resource: manifestworks}",
                        "{verb: delete, group: work.open-cluster-management.io, resource: manifestworks}",
                        "{verb: create, group: drover.dev, resource: mailboxindexes}",
                        "{verb: patch, group: drover.dev, resource: mailboxindexes}",
                        "{verb: create, resource: namespaces}",
                        "{verb: update, resource: namespaces, subresource: finalize}",
                        "{verb: create, group: rbac.authorization.k8s.io, resource: rolebindings}",
                        "{verb: delete, group: rbac.authorization.k8s.io, resource: rolebindings, name: drover-agent}",
                        "{verb: bind, group: rbac.authorization.k8s.io, resource: clusterroles, name: drover-agent}"))
                .allMatch(this::allow);
        assertThat(Set.of(
                        "{verb: patch, resource: secrets, namespace: drover-system}",
                        "{verb: create, resource: secrets, namespace: default}",
                        "{verb: patch, resource: configmaps, namespace: default}",
                        "{verb: delete, resource: events, namespace: default}",
                        "{verb: patch, group: drover.dev, resource: edgegrants}",
                        "{verb: create, group: drover.dev, resource: rolloutrequests, namespace: team-a}",
                        "{verb: impersonate, resource: users}",
                        "{verb: delete, resource: namespaces}",
                        "{verb: patch, resource: namespaces}",
                        "{verb: bind, group: rbac.authorization.k8s.io, resource: clusterroles, name: admin}",
                        "{verb: patch, group: rbac.authorization.k8s.io, resource: clusterroles, name: drover-agent}",
                        "{verb: delete, group: rbac.authorization.k8s.io, resource: rolebindings, name: admin}",
                        "{verb: create, group: rbac.authorization.k8s.io, resource: clusterrolebindings}",
                        "{verb: create, resource: serviceaccounts, subresource: token, namespace: drover-system}",
                        "{verb: get, resource: nodes, subresource: proxy}",
                        "{verb: get, resource: pods, subresource: exec, namespace: default}",
                        "{verb: patch, group: apps, resource: deployments}",
                        "{verb: patch, group: drover.dev, resource: propagations}",
                        "{verb: patch, group: apiextensions.k8s.io, resource: customresourcedefinitions,"
                                + " name: propagations.drover.dev}"))
                .noneMatch(this::allow);
    }

    public boolean allow(String attributes) {
        JsonNode review = TestCluster.yaml("spec: {user: '%s', resourceAttributes: %s}".formatted(user, attributes));
        return hub.write("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", "application/json", review)
                .orThrow()
                .requiredAt("/status/allowed")
                .asBoolean();
    }
}
