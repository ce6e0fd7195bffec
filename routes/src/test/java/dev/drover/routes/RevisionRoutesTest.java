package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.hub.HubEventHandler;
import dev.drover.ledger.Gzip;
import dev.drover.routes.support.RevisionRouteTestBase;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Stored revisions, and the edges that are kept at them. */
class RevisionRoutesTest extends RevisionRouteTestBase {
    private static final String SECRET = "Secret/shop/password";
    private static final String ROLE = "Role.rbac.authorization.k8s.io/shop/reader";

    private void breakTheCanary() {
        paint("broken");
        expectColours("broken", "red", "red");
        expectHeld(POLICY, "c", "waits for wave 1");
    }

    @Test
    void anEdgeThatWaitsIsRepairedToItsRevisionWithItsOverridesAndWithWhatTheHubHasDeleted() {
        hub.put(EXTRA, "{}");
        paint("red");
        setPolicy(
                "",
                "overrides: [{clusters: {matchLabels: {name: c}}, objects: {names: [settings]},"
                        + " merge: {data: {size: s}}}]");
        expectPassed(1);
        hub.delete(EXTRA);
        setPolicy("", "");
        breakTheCanary();
        expectOn("a", EXTRA, false);

        edges.delete("b", EXTRA);
        edges.delete("c", SETTINGS);

        expectOn("b", EXTRA, true);
        expectColours("broken", "red", "red");
        assertThat(edges.get("c", SETTINGS).at("/data/size").asText()).isEqualTo("s");
        expectHeld(POLICY, "b", "it would be deleted, but the rollout of Propagation shop waits for wave 1");
        expectRevisions("1:2", "2:1");
        expectCondition("Ready", "False", "Held", "waits in wave 1 for a to be ready; ConfigMap shop/settings on a");
    }

    @Test
    void aNewEdgeGetsTheLastRevisionThatPassedPastApprovalsAndWindows() {
        hub.put(EXTRA, "{}");
        release("approve: [2], windows: [{start: '0 0 29 2 *', duration: 1m}]");
        hub.delete(EXTRA);
        paint("blue");
        expectHeld(POLICY, "a", "waits for a window");

        joinEdge("d");

        expectOn("d", EXTRA, true);
        expectColour("d", "red");
        expectRevisions("1:4", "2:0");
    }

    @Test
    void anEmptiedEdgeLeavesARevisionThatHasNotPassed() {
        release("maxInFlight: 1, approve: [2]");
        hub.put("EdgeCluster.drover.dev//b", "metadata: {labels: {name: a}}");
        paint("blue");
        expectHeld(POLICY, "c", "approval");
        paint("broken");
        expectColours("broken", "blue", "red");

        edges.delete("b", SETTINGS);

        expectColours("broken", "red", "red");
    }

    @Test
    void aRevisionHoldsNoSecretAndRevivesNeitherASecretNorARole() {
        String gone = "Secret/shop/revoked";
        hub.put(SECRET, "data: {key: b2xk}");
        hub.put(gone, "data: {key: b2xk}");
        hub.put(ROLE, "{}");
        hub.put(EXTRA, "{}");
        release("");
        hub.put(SECRET, "data: {key: bmV3}");
        hub.delete(gone);
        hub.delete(ROLE);
        breakTheCanary();
        assertThat(edges.get("b", SECRET).at("/data/key").asText()).isEqualTo("b2xk");

        edges.delete("c", gone, ROLE, SECRET, EXTRA);

        expectOn("c", EXTRA, true);
        soon(() -> assertThat(edges.get("c", SECRET).at("/data/key").asText()).isEqualTo("bmV3"));
        assertThat(edges.writes)
                .filteredOn(write -> write.matches("Create (Role shop/reader|Secret shop/revoked) on c"))
                .hasSize(2);
        assertThat(stored("revisions-").stream()
                        .flatMap(id -> hub.get(id).path("binaryData").valueStream())
                        .map(chunk -> Gzip.unpack(Base64.getDecoder().decode(chunk.asText()), 1 << 20)
                                .orElseThrow()))
                .anyMatch(blob -> blob.contains("broken"))
                .noneMatch(blob -> blob.contains("b2xk") || blob.contains("bmV3"));
    }

    @Test
    void aCopyThatAnotherPolicySendsTooIsHeldAsItIs() {
        hub.put(EXTRA, "{}");
        hub.put(OTHER, "spec: {clusters: {selector: {}}, objects: [{names: [settings]}]}");
        release("");
        breakTheCanary();

        edges.delete("c", SETTINGS);

        expectHeld(POLICY, "c", "it would be created");
        assertThat(colours()).containsExactly("broken", "red", "");
    }

    @Test
    void aLostRevisionIsDoubtAndThePresentOneIsStoredAgain() {
        hub.put(EXTRA, "{}");
        release("");
        hub.delete(EXTRA);
        breakTheCanary();

        stored("").forEach(hub::delete);

        expectHeld(POLICY, "b", "has lost the stored content of revision 1");
        soon(() -> assertThat(hub.status(POLICY).path("revisions"))
                .extracting(each -> each.has("lost"))
                .containsExactly(true, false));
        assertThat(ask("action: Undo, revision: 2")).startsWith("Refused").endsWith("damaged or missing");
        assertThat(edges.writes).noneMatch(write -> write.matches("(Update|Delete) .* on [bc]"));
        paint("blue");
        expectColours("blue", "blue", "blue");
        expectOn("b", EXTRA, false);
    }

    @Test
    void aPolicyThatGainsARolloutGetsItsFirstRevisionWithoutAWriteToAnEdge() {
        paint("red");
        hub.put(POLICY, EVERYWHERE);
        expectCondition("Ready", "True", "Ready", "");
        edges.writes.clear();

        setPolicy("approve: [1]", "");

        expectPassed(1);
        expectRevisions("1:3");
        assertThat(edges.writes).isEmpty();
    }

    @Test
    void noEdgeGetsAChangeThatCannotBeStoredAndThePolicySaysSo() {
        release("");
        hub.refusedKinds.add("ConfigMap");
        paint("blue");
        expectCondition("Ready", "False", "Pending", "cannot store a revision or the rollout record: forbidden");
        assertThat(colours()).containsOnly("red");

        paint("red");
        expectCondition("Ready", "True", "Ready", "");

        paint("blue");
        hub.refusedKinds.clear();
        expectColours("blue", "blue", "blue");
    }

    @Test
    void aHubThatCannotListConfigMapsCutsNoRevisionAndThePolicySaysSo() {
        new HubEventHandler(wiring.hubCache, Kind.CONFIG_MAP).onFailure(new DroverException("forbidden"));
        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [{kinds: [Namespace]}], rollout: {}}");
        expectCondition("Ready", "False", "Pending", "its revisions are stored in ConfigMaps, and the hub cannot list");
        assertThat(edges.writes).isEmpty();
    }

    @Test
    void steadyEditsStillReachEveryWave() {
        release("");
        AtomicInteger edits = new AtomicInteger();
        soon(() -> {
            paint("blue-" + edits.incrementAndGet());
            assertThat(colours()).allMatch(colour -> colour.startsWith("blue-"));
        });
    }

    @Test
    void whatIsStoredGoesWithTheRolloutAndWithThePolicy() {
        release("");
        String approval = request("action: Approve, revision: 1, wave: 2");
        eventually(() -> assertThat(hub.status(approval).has("result")).isTrue());

        hub.edit(POLICY, EVERYWHERE);

        soon(() -> assertThat(stored("")).isEmpty());
        soon(() -> assertThat(hub.get(approval).isObject() || hub.status(POLICY).has("revisions"))
                .isFalse());
        setPolicy("", "");
        expectPassed(1);
        hub.delete(POLICY);
        soon(() -> assertThat(stored("")).isEmpty());
        assertThat(ask("action: Resume, revision: 1")).startsWith("Refused: there was no Propagation shop");
    }

    @Test
    void aChangeOfAnEdgesOwnLabelsWaitsForItsTurn() {
        paint("red");
        setPolicy(
                "",
                "overrides: [{clusters: {matchLabels: {size: s}}, objects: {names: [settings]},"
                        + " merge: {data: {colour: pink}}}]");
        expectPassed(1);
        setReady("a", SETTINGS, false);
        expectProblem(POLICY, "Ready is False");

        hub.put("EdgeCluster.drover.dev//c", "metadata: {labels: {name: c, size: s}}");

        expectHeld(POLICY, "c", "waits for wave 1");
        assertThat(colours()).containsOnly("red");
        setReady("a", SETTINGS, true);
        expectColours("red", "red", "pink");
    }

    @Test
    void aNewEdgeGetsAPolicyThatComesAfterOneWhoseRolloutIsStuck() {
        String app = "ConfigMap/app/app";
        release("");
        hub.put("Namespace//app", "{}");
        hub.put(app, "{}");
        hub.put(
                OTHER,
                "{metadata: {uid: other}, spec: {clusters: {selector: {}},"
                        + " objects: [{namespaces: [app]}], after: [shop], rollout: {}}}");
        soon(() -> assertThat(hub.status(OTHER).at("/revisions/0/passed").asBoolean())
                .isTrue());
        breakTheCanary();

        joinEdge("d");

        expectOn("d", app, true);
        assertThat(edges.writes)
                .containsSubsequence("Create ConfigMap shop/settings on d", "Create ConfigMap app/app on d");
    }
}
