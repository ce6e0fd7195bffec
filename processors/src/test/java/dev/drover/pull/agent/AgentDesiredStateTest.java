package dev.drover.pull.agent;

import static dev.drover.Fixtures.HUB_ID;
import static dev.drover.Fixtures.REFUSE;
import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.put;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.app.HubWiring;
import dev.drover.core.CopyKey;
import dev.drover.core.Json;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.RemovalMode;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.DialectSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AgentDesiredStateTest {
    private static final String ONE = "ConfigMap/shop/one";
    private static final String TWO = "ConfigMap/shop/two";
    private static final String SHOP = "Namespace//shop";

    private final HubWiring wiring = new HubWiring(
            HUB_ID, new HubWiring.SafetySettings(false, DeletionBrake.Limits.OFF), new DialectSet(List.of()), () -> 0);
    private final AgentDesiredState desiredState = new AgentDesiredState(
            wiring.hubCache,
            wiring.copies,
            wiring.edgeStates,
            wiring.restoreGuard,
            wiring.writeFreeze,
            wiring.ticker,
            "a");

    private static DesiredState.Put desired(String id) {
        return put(object(id, "{}"), REFUSE);
    }

    /** The index has these further fields, and one work has a manifest for each id. */
    private List<String> apply(String fields, String... ids) {
        List<WorkManifest> manifests =
                Stream.of(ids).map(id -> WorkManifest.of(desired(id))).toList();
        ManifestWork work =
                ManifestWork.read(Json.object().set("spec", ManifestWork.spec(manifests)), null, new ValueInterner());
        ObjectNode index =
                yaml("{format: 1, hub: hub-1, count: 5, works: [{}]}").setAll(yaml(fields));
        return desiredState
                .apply(new MailboxSnapshot("id", MailboxIndex.read(index).orElseThrow(), List.of(work)))
                .stream()
                .map(copy -> copy.object().id())
                .toList();
    }

    private DesiredState reconcile(String id) {
        return desiredState.reconcile(new CopyKey("a", key(id)));
    }

    @Test
    void onlyWhatTheIndexNamesIsWithdrawn() {
        apply("{}", ONE, TWO);
        assertThat(apply("withdraw: [" + ONE + "]")).containsExactlyInAnyOrder(ONE, TWO);
        assertThat(reconcile(ONE)).isEqualTo(new DesiredState.Remove(RemovalMode.AS_RECORDED));
        assertThat(reconcile(TWO)).isEqualTo(new DesiredState.Keep(null));
    }

    @Test
    void aClearedStateLeavesEveryCopyAloneAndAllAreRequeuedWhenItReturns() {
        apply("withdraw: [" + TWO + "]", ONE);
        desiredState.clear();
        assertThat(List.of(reconcile(ONE), reconcile(TWO))).containsOnly(new DesiredState.Keep(null));
        assertThat(apply("withdraw: [" + TWO + "]", ONE)).containsExactlyInAnyOrder(ONE, TWO);
    }

    @Test
    void onlyChangedCopiesAreRequeuedAndNamespacesFirst() {
        assertThat(apply("{}", ONE, SHOP, TWO)).startsWith(SHOP).hasSize(3);
        assertThat(apply("count: 6", TWO, ONE, SHOP)).isEmpty();
        assertThat(apply("works: [{keep: [0]}]", TWO, ONE, SHOP)).containsExactly(TWO);
        assertThat(reconcile(TWO)).isEqualTo(new DesiredState.Hold(desired(TWO), "", false));
        assertThat(reconcile(ONE)).isEqualTo(desired(ONE));
    }

    @Test
    void aRuleIsRecordedWithOrWithoutAManifestAndNothingElseIsWritten() {
        apply("rules: {%s: {removal: Orphan}, %s: {removal: Orphan}}".formatted(ONE, TWO), ONE);
        for (String id : List.of(ONE, TWO)) {
            assertThat(reconcile(id)).isInstanceOfSatisfying(DesiredState.Hold.class, hold -> {
                assertThat(hold.updatesAnnotations()).isTrue();
                assertThat(((DesiredState.Put) hold.withheld()).options().deletionPolicy())
                        .isEqualTo(DeletionPolicy.ORPHAN);
            });
        }
    }

    @Test
    void aCopyThatIsNewerThanTheIndexHoldsEverythingUntilALaterOne() {
        apply("withdraw: [" + TWO + "]", ONE);
        wiring.restoreGuard.recordObserved("a", 9);
        assertThat(List.of(reconcile(ONE), reconcile(TWO))).allMatch(DesiredState.Hold.class::isInstance);
        assertThat(apply("{count: 10, withdraw: [" + TWO + "]}", ONE)).containsExactlyInAnyOrder(ONE, TWO);
        assertThat(reconcile(ONE)).isEqualTo(desired(ONE));
    }
}
