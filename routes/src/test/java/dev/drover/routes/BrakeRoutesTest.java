package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.app.HubWiring;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.RouteTestBase;
import dev.drover.safety.rules.DeletionBrake;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BrakeRoutesTest extends RouteTestBase {
    @Override
    protected HubWiring.SafetySettings safetySettings() {
        return new HubWiring.SafetySettings(false, new DeletionBrake.Limits(Optional.of(3), Optional.of(1)));
    }

    private void expectHeld(boolean isHeld) {
        for (String edge : List.of("a", "b")) {
            eventually(() -> assertThat(Conditions.find(hub.status("EdgeCluster.drover.dev//" + edge), "WithdrawalHeld")
                            .path("status")
                            .asText())
                    .isEqualTo(isHeld ? "True" : "False"));
        }
    }

    private List<String> deletions() {
        return edges.writes.stream().filter(write -> write.startsWith("Delete")).toList();
    }

    @Test
    void aPrunedPolicyIsHeldUntilItIsBackOrReleased() {
        deliverSettings();
        hub.delete(POLICY);
        expectHeld(true);
        hub.put(POLICY, EVERYWHERE);
        expectHeld(false);
        hub.delete(POLICY);
        expectHeld(true);
        assertThat(deletions()).isEmpty();

        ledger.release();
        eventually(() -> assertThat(deletions()).hasSize(4).contains("Delete Namespace shop on b"));
        expectHeld(false);
    }

    @Test
    void undoingAMistakeLetsGoThoughAnOlderDeletionWaitsForItsEdge() {
        String extra = "ConfigMap/shop/extra";
        deliverSettings();
        hub.put(extra, "data: {a: b}");
        eventually(() -> assertThat(edges.writes).hasSize(6));
        lose("b");
        hub.delete(extra);
        eventually(() -> assertThat(deletions()).hasSize(1));

        hub.delete(POLICY);
        expectHeld(true);
        hub.put(POLICY, EVERYWHERE);
        expectHeld(false);
        assertThat(deletions()).hasSize(1);
    }

    @Test
    void aReleaseIsNotKeptForALaterMistake() {
        deliverSettings();
        ledger.release();
        hub.delete(POLICY);
        expectHeld(true);
        assertThat(deletions()).isEmpty();
    }

    @Test
    void deletedObjectsAddUp() {
        List<String> ids =
                IntStream.range(0, 4).mapToObj(n -> "ConfigMap/shop/c" + n).toList();
        ids.forEach(id -> hub.put(id, "data: {a: b}"));
        hub.put(POLICY, EVERYWHERE);
        eventually(() -> assertThat(edges.writes).hasSize(10));
        ids.subList(0, 3).forEach(hub::delete);
        eventually(() -> assertThat(deletions()).hasSize(6));
        hub.delete(ids.get(3));
        expectHeld(true);
        assertThat(deletions()).hasSize(6);
    }

    @Test
    void aNamespaceThatGoesWithItsLastObjectIsNoMistypedSelector() {
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [{names: [settings]}]}");
        eventually(() -> assertThat(edges.writes).hasSize(4));
        hub.delete(SETTINGS);
        eventually(() -> assertThat(deletions()).hasSize(4));
    }

    @Test
    void drainsAreExempt() {
        deliverSettings();
        List.of("a", "b").forEach(edge -> hub.put("EdgeCluster.drover.dev//" + edge, "spec: {drain: true}"));
        eventually(() -> assertThat(deletions()).hasSize(4));
    }

    @Test
    void nothingIsDeletedUnlessItsCountCanBeSaved() {
        deliverSettings();
        ledger.refusesWrites = true;
        hub.delete(SETTINGS);
        eventually(
                () -> assertThat(hub.status(POLICY).path("problems").toString()).contains("ledger cannot be written"));
        assertThat(deletions()).isEmpty();
        ledger.refusesWrites = false;
        eventually(() -> assertThat(deletions()).hasSize(2));
    }
}
