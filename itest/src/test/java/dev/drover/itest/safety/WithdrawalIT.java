package dev.drover.itest.safety;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.ANY_SCHEMA;
import static dev.drover.itest.support.Manifests.CLAIM;
import static dev.drover.itest.support.Manifests.EMPTY;
import static dev.drover.itest.support.Manifests.RED;
import static dev.drover.itest.support.Manifests.SERVICE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the guards on deletion: a copy with data is released, and a copy whose state is unknown stays as it is. */
public class WithdrawalIT extends FleetTestBase {
    private static final String OWNED = "drover.dev/hub";
    private static final String RELEASED = "drover.dev/released-by";

    private final ObjectRef claim = new ObjectRef("v1", "PersistentVolumeClaim", ns, "data");

    @Test
    void aClaimIsReleasedWithItsNamespaceAndTakenBackWithoutAdopt() {
        hub.apply(claim, CLAIM);
        propagate(only(edge1));
        awaitTrue(policy, "Applied");
        List<String> uids = List.of(edge1.uid(claim), edge1.uid(namespace));

        hub.delete(policy);
        awaitMark(claim, RELEASED);
        awaitMark(namespace, RELEASED);

        propagate(only(edge1));
        awaitMark(claim, OWNED);
        awaitMark(namespace, OWNED);
        awaitTrue(policy, "Applied");
        assertThat(List.of(edge1.uid(claim), edge1.uid(namespace))).isEqualTo(uids);
    }

    @Test
    void aClaimThatIsAnnotatedToGoIsDeleted() {
        hub.apply(claim, "metadata: {annotations: {drover.dev/on-removal: Delete}}\n" + CLAIM);
        propagate(only(edge1));
        awaitOn(claim, edge1);

        hub.delete(claim);

        awaitGone(claim);
    }

    @Test
    void aNamespaceThatHoldsSomeoneElsesObjectIsReleased() {
        ObjectRef theirs = settings.named("theirs");
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitOn(settings, edge1, edge2);
        edge1.apply(theirs, RED);

        hub.delete(policy);

        awaitGone(settings);
        awaitMark(namespace, RELEASED);
        awaitOn(namespace, edge1);
        assertThat(edgesHolding(theirs)).containsExactly(edge1);
    }

    @Test
    void aCrdThatHoldsSomeoneElsesObjectIsReleased() {
        ObjectRef theirs = new ObjectRef(gadget.apiVersion(), gadget.kind(), "default", "theirs");
        defineGadgets(hub, ANY_SCHEMA);
        hub.apply(gadget, EMPTY);
        propagate(policy, EVERY_EDGE, wholeNamespace + ", {kinds: [crd], names: [%s]}".formatted(gadgets.name()));
        awaitOn(gadget, edge1, edge2);
        edge1.apply(theirs, EMPTY);

        hub.delete(policy);

        awaitGone(gadget);
        awaitMark(gadgets, RELEASED);
        awaitOn(gadgets, edge1);
        assertThat(edgesHolding(theirs)).containsExactly(edge1);
        edge1.delete(gadgets);
    }

    @Test
    void copiesOfAKindWhoseCrdWasDeletedOnTheHubAreWithdrawn() {
        defineGadgets(hub, ANY_SCHEMA);
        defineGadgets(edge1, ANY_SCHEMA);
        hub.apply(gadget, EMPTY);
        propagate(only(edge1));
        awaitOn(gadget, edge1);

        drover.kill();
        hub.delete(gadgets);
        eventually(() -> assertThat(hub.has(gadgets)).isFalse());
        drover.start();

        awaitGone(gadget);
        assertThat(edgesHolding(gadgets)).as("the edge's own CRD").containsExactly(edge1);
    }

    @Test
    void aPolicyThatIsReplacedWithinTheGraceMovesAndRestartsNothing() {
        hub.apply(settings, RED);
        propagate(only(edge2));
        awaitTrue(policy, "Applied");
        String uid = edge2.uid(settings);

        ObjectRef renamed = policy.named(ns + "-renamed");
        hub.delete(policy);
        propagate(renamed, ANY_ONE_EDGE, wholeNamespace);

        awaitTrue(renamed, "Applied");
        letDroverCatchUp();
        assertThat(edgesHolding(settings)).containsExactly(edge2);
        assertThat(edge2.uid(settings)).isEqualTo(uid);
    }

    @Test
    void aKindThatTheHubsAccountCannotListBlocksWithdrawalOfThatKindAlone(@TempDir Path folder) throws IOException {
        ObjectRef later = settings.named("later");
        hub.apply(settings, RED);
        hub.apply(service, SERVICE);
        propagate(policy, only(edge1), "{namespaces: [%s], kinds: [ConfigMap, Service]}".formatted(ns));
        awaitTrue(policy, "Applied");
        String uid = edge1.uid(service);

        drover.kill();
        hub.delete(settings);
        hub.delete(service);
        hub.apply(later, RED);
        grantCoreKinds("namespaces, secrets, configmaps");
        String asLimitedUser =
                Files.readString(hub.kubeconfig()).replace("    token:", "    as: " + ns + "\n    token:");
        drover.startAs(Files.writeString(folder.resolve("limited.yaml"), asLimitedUser));

        awaitOn(later, edge1);
        awaitGone(settings);
        assertThat(awaitProblem(edge1, "Service", "Held")).contains("services is forbidden");
        letDroverCatchUp();
        assertThat(edge1.uid(service)).isEqualTo(uid);

        grantCoreKinds("namespaces, secrets, configmaps, services");
        awaitGone(service);
    }

    /** Gives the user who is named after this test's namespace these kinds, Drover's own, and the barrier's. */
    private void grantCoreKinds(String plurals) {
        String rbac = "rbac.authorization.k8s.io";
        applyForThisTest(hub, new ObjectRef(rbac + "/v1", "ClusterRole", "", ns), """
                rules:
                  - {apiGroups: [""], resources: [%s], verbs: ["*"]}
                  - {apiGroups: [drover.dev, apiextensions.k8s.io, node.k8s.io], resources: ["*"], verbs: ["*"]}
                  - {apiGroups: [work.open-cluster-management.io], resources: [manifestworks], verbs: ["*"]}
                  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: ["*"]}
                """.formatted(plurals));
        applyForThisTest(hub, new ObjectRef(rbac + "/v1", "ClusterRoleBinding", "", ns), """
                roleRef: {apiGroup: %1$s, kind: ClusterRole, name: %2$s}
                subjects: [{apiGroup: %1$s, kind: User, name: %2$s}]
                """.formatted(rbac, ns));
    }

    /** Waits until an object on the first edge has this one of Drover's labels, and not the other. */
    private void awaitMark(ObjectRef ref, String label) {
        eventually(() -> assertThat(
                        Json.stringMap(edge1.get(ref).at("/metadata/labels")).keySet())
                .as("the labels of %s", ref)
                .filteredOn(Set.of(OWNED, RELEASED)::contains)
                .containsExactly(label));
    }
}
