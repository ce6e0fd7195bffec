package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteTestBase;
import dev.drover.state.CopyState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HoldRoutesTest extends RouteTestBase {
    private static final String EDGE_A = "EdgeCluster.drover.dev//a";
    private static final String EXTRA = "ConfigMap/shop/extra";

    private void policy(String objects, String more) {
        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [%s], %s}".formatted(objects, more));
    }

    @Test
    void aSuspendedPolicyChangesNothingSaysWhatItWouldAndThenCatchesUp() {
        hub.put(EXTRA, "data: {a: b}");
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(POLICY, EVERYWHERE);
        eventually(() -> assertThat(edges.writes).hasSize(6));
        policy("{namespaces: [shop]}", "suspend: true");
        hub.put(SETTINGS, "data: {colour: blue}");
        hub.put("ConfigMap/shop/new", "data: {a: b}");
        hub.delete(EXTRA);
        for (String fate : List.of("updated", "created", "deleted")) {
            expectProblem(POLICY, "it would be " + fate + ", but Propagation shop is suspended");
        }
        assertThat(edges.writes).hasSize(6);
        assertThat(hub.freshReads).hasValue(0);

        hub.put(POLICY, EVERYWHERE);
        expectColour("a", "blue");
        eventually(() -> assertThat(edges.writes)
                .contains("Delete ConfigMap shop/extra on a", "Create ConfigMap shop/new on b"));
    }

    @Test
    void aSuspendedPolicyCreatesNoNamespaceAndKeepsNoneFromAnotherPolicy() {
        hub.put(SETTINGS, "data: {colour: red}");
        policy("{names: [settings]}", "suspend: true");
        expectProblem(POLICY, "would be created");
        policy("{names: [settings, shop]}", "suspend: true");
        eventually(() -> assertThat(hub.status(POLICY).path("problems")).hasSize(4));
        assertThat(edges.writes).isEmpty();

        hub.put(EXTRA, "data: {a: b}");
        hub.put("Propagation.drover.dev//other", "spec: {clusters: {selector: {}}, objects: [{names: [extra]}]}");
        eventually(() -> assertThat(edges.writes)
                .containsSubsequence("Create Namespace shop on a", "Create ConfigMap shop/extra on a"));
        assertThat(edges.get("a", SETTINGS).isMissingNode()).isTrue();
    }

    @Test
    void aSuspendedPolicyKeepsANamespaceThatWasLastWantedOnlyForItsContents() {
        policy("{names: [shop]}", "");
        eventually(() -> assertThat(edges.writes).hasSize(2));
        hub.put(SETTINGS, "data: {colour: red}");
        policy("{names: [settings]}", "suspend: true");
        expectProblem(POLICY, "it would be created");
        eventually(() -> assertThat(rendersFor(SHOP)).isEmpty());

        policy("{names: [nothing]}", "suspend: true");

        expectProblem(EDGE_A, "but Propagation shop is suspended");
        assertThat(edges.writes).hasSize(2);
    }

    @Test
    void aNamespaceWhoseDeletionIsHeldIsWantedAgainOnceACopyNeedsIt() {
        policy("{names: [shop]}", "");
        eventually(() -> assertThat(edges.writes).hasSize(2));
        policy("{names: [settings]}", "suspend: true");
        expectProblem(EDGE_A, "it would be deleted, but Propagation shop is suspended");

        hub.put(SETTINGS, "data: {colour: red}");

        eventually(() -> assertThat(hub.status(EDGE_A).path("problems")).isEmpty());
        eventually(() -> assertThat(rendersFor(SHOP)).isEmpty());
        assertThat(edges.writes).hasSize(2);
    }

    @Test
    void aSuspendedPolicyKeepsACopyThatAnotherPolicyLetsGoOfLater() {
        String other = "Propagation.drover.dev//other";
        deliverSettings();
        hub.put(other, "spec: {clusters: {selector: {}}, objects: [{names: [settings]}]}");
        eventually(() -> assertThat(policiesOn("a")).contains(other));
        policy("{kinds: [Namespace]}", "suspend: true");
        eventually(() -> assertThat(rendersFor(SETTINGS)).containsExactly(other));

        hub.delete(other);

        expectProblem(EDGE_A, "it would be deleted, but Propagation shop is suspended");
    }

    /** The policies that the object was last rendered for on edge a. */
    private List<String> rendersFor(String object) {
        CopyState copy = wiring.copies
                .get(new CopyKey("a", ObjectKey.parse(object).orElseThrow()))
                .orElseThrow();
        return copy.rendering().put().origin().policies().stream()
                .map(ObjectKey::id)
                .toList();
    }

    @Test
    void aPolicyThatComesLaterAddsItsNameToACopyBeforeItIsApplied() {
        String other = "Propagation.drover.dev//other";
        String spec = "spec: {clusters: {selector: {}}, objects: [{names: [settings]}]}";
        deliverSettings();
        hub.put(other, spec);
        eventually(() ->
                assertThat(hub.status(other).at("/copies/applied").asInt()).isEqualTo(2));
        assertThat(policiesOn("a")).containsExactlyInAnyOrder(POLICY, other);
    }

    private String[] policiesOn(String edge) {
        return Ownership.annotation(edges.get(edge, SETTINGS), Ownership.POLICIES)
                .split(",");
    }

    @Test
    void aSuspendedPolicyThatLetGoOfACopyWhileItsEdgeWasAwayStillAddsItsName() {
        String renamed = "Propagation.drover.dev//renamed";
        deliverSettings();
        lose("a");
        hub.put(renamed, EVERYWHERE);
        hub.delete(POLICY);
        eventually(() -> assertThat(policiesOn("b")).contains(renamed));
        expectProblem(renamed, "no answer");
        hub.edit(renamed, "spec: {clusters: {selector: {}}, objects: [{kinds: [Namespace]}], suspend: true}");
        expectProblem("EdgeCluster.drover.dev//b", "it would be deleted, but Propagation renamed is suspended");

        wiring.edgeStates.markConnected("a");
        template.sendBodyAndHeader("direct:drover-edge-changed", "a", "DroverEdge", "a");
        expectProblem(EDGE_A, "it would be deleted, but Propagation renamed is suspended");
        assertThat(policiesOn("a")).contains(renamed);
    }

    @Test
    void aCopyThatIsHeldByItsNamespacesLabelsGoesWhenTheyChangeThoughItsObjectIsGone() {
        hub.put(SHOP, "metadata: {labels: {team: blue}}");
        policy("{namespaceSelector: {matchLabels: {team: blue}}}", "suspend: true");
        expectProblem(POLICY, "would be created");
        ObjectNode copy = MemoryHub.yaml("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: extra}}");
        copy.withObject("/metadata/labels").put(Ownership.HUB, "hub-1");
        copy.withObject("/metadata/annotations").put(Ownership.OBJECT, EXTRA).put(Ownership.REMOVAL, "Delete");
        edges.plant("a", copy);
        expectProblem(EDGE_A, "it would be deleted, but Propagation shop is suspended");

        hub.put(SHOP, "metadata: {labels: {team: red}}");
        eventually(() -> assertThat(edges.writes).containsExactly("Delete ConfigMap shop/extra on a"));
    }

    @Test
    void aSuspendedEdgeIsPassedByButForTheRemovalRule() {
        deliverSettings();
        hub.put(EDGE_A, "spec: {suspend: true}");
        hub.put(SETTINGS, "data: {colour: blue}");
        policy("{namespaces: [shop]}", "onRemoval: Orphan");
        expectColour("b", "blue");
        eventually(() -> assertThat(Ownership.annotation(edges.get("a", SETTINGS), Ownership.REMOVAL))
                .isEqualTo("Orphan"));
        expectProblem(POLICY, "would be updated, but the edge is suspended");
        expectColour("a", "red");

        hub.put(EDGE_A, "{}");
        expectColour("a", "blue");
    }

    @Test
    void anEditThatBothOrphansAndLetsGoReleases() {
        deliverSettings();
        policy("{names: [nothing]}", "onRemoval: Orphan");
        eventually(() -> assertThat(edges.writes).contains("Release ConfigMap shop/settings on a"));
        assertThat(edges.writes).noneMatch(write -> write.startsWith("Delete ConfigMap"));
    }

    @Test
    void anEdgeThatIsAheadOfTheHubIsLeftAloneUntilReleased() {
        deliverSettings();
        long ahead = wiring.restoreGuard.value() + 1_000_000;
        edges.edit(
                "a",
                SETTINGS,
                copy -> ((ObjectNode) copy.at("/metadata/annotations")).put(Ownership.COUNT, String.valueOf(ahead)));
        hub.put(SETTINGS, "data: {colour: blue}");
        expectColour("b", "blue");
        expectProblem(POLICY, "the hub is behind this edge");
        expectColour("a", "red");

        ledger.release();
        expectColour("a", "blue");
    }

    @Test
    void nothingIsSentBeforeTheHubsCounterHasRisen() {
        eventually(() -> assertThat(ledger.read().join().exists()).isTrue());
        ledger.refusesWrites = true;
        hub.put(POLICY, EVERYWHERE);
        expectProblem(POLICY, "the hub's ledger cannot be written: the hub said no");
        assertThat(edges.writes).isEmpty();

        ledger.refusesWrites = false;
        eventually(() -> assertThat(Ownership.annotation(edges.get("a", SHOP), Ownership.COUNT))
                .isNotEmpty()
                .isEqualTo(ledger.read().join().value("count")));
    }

    private long hubCount() {
        return Long.parseLong(ledger.read().join().value("count"));
    }

    @Test
    void eachChangeCarriesACountThatTheHubLackedBeforeIt() {
        deliverSettings();
        for (String colour : List.of("blue", "green", "red")) {
            long inBackup = hubCount();
            hub.put(SETTINGS, "data: {colour: " + colour + "}");
            expectColour("a", colour);
            expectColour("b", colour);
            assertThat(Long.parseLong(Ownership.annotation(edges.get("a", SETTINGS), Ownership.COUNT)))
                    .isGreaterThan(inBackup);
        }
    }

    @Test
    void aRepairCostsTheHubNoWrite() {
        deliverSettings();
        long count = hubCount();
        hub.put("ConfigMap/elsewhere/unselected", "{}");
        edges.edit(
                "a", SETTINGS, copy -> ((ObjectNode) copy.at("/metadata/annotations")).put(Ownership.HASH, "edited"));
        eventually(() -> assertThat(edges.writes).contains("Update ConfigMap shop/settings on a"));
        assertThat(hubCount()).isEqualTo(count);
    }

    @Test
    void aCopyIsDeletedOnlyOnceItsEdgesLedgerHasACountThatTheHubLackedBefore() {
        deliverSettings();
        long inBackup = hubCount();
        edges.refusesLedgerWrites = true;
        hub.delete(SETTINGS);
        eventually(() -> assertThat(wiring.copies.stuck("a").map(Map.Entry::getValue))
                .anyMatch(
                        problem -> problem.message().equals("the edge's ledger cannot be written: the edge said no")));
        assertThat(edges.writes).noneMatch(write -> write.startsWith("Delete"));

        edges.refusesLedgerWrites = false;
        eventually(() -> assertThat(edges.writes).contains("Delete ConfigMap shop/settings on a"));
        assertThat(edges.ledgerCounts.get("a")).isGreaterThan(inBackup);
    }

    @Test
    void anOverrideFollowsTheEdgesLabels() {
        deliverSettings();
        policy(
                "{namespaces: [shop]}",
                "overrides: [{clusters: {matchLabels: {name: a}}, objects: {names: [settings]},"
                        + " merge: {data: {colour: green}}}]");
        expectColour("a", "green");
        expectColour("b", "red");
        hub.put(EDGE_A, "{}");
        expectColour("a", "red");
    }
}
