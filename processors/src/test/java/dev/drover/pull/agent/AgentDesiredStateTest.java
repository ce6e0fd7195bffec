package dev.drover.pull.agent;

import static dev.drover.Fixtures.HUB_ID;
import static dev.drover.Fixtures.REFUSE;
import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.put;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.Json;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.DialectSet;
import dev.drover.state.Store;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AgentDesiredStateTest {
    private static final String ONE = "ConfigMap/shop/one";
    private static final String TWO = "ConfigMap/shop/two";
    private static final String SHOP = "Namespace//shop";

    private final Store store =
            new Store(HUB_ID, new Store.Caution(false, DeletionBrake.Limits.OFF), new DialectSet(List.of()), () -> 0);
    private final AgentDesiredState desiredState = new AgentDesiredState(
            store.hubCache(),
            store.copies(),
            store.edgeStates(),
            store.restoreGuard(),
            store.writeFreeze(),
            store.ticker(),
            "a");

    private static DesiredState.Put order(String id) {
        return put(object(id, "{}"), REFUSE);
    }

    /** The index has these further fields, and one work has a letter for each id. */
    private List<String> obey(String fields, String... ids) {
        List<WorkManifest> letters =
                Stream.of(ids).map(id -> WorkManifest.of(order(id))).toList();
        ManifestWork work =
                ManifestWork.read(Json.object().set("spec", ManifestWork.spec(letters)), null, new ValueInterner());
        ObjectNode index =
                yaml("{format: 1, hub: hub-1, count: 5, works: [{}]}").setAll(yaml(fields));
        return desiredState
                .obey(new MailboxSnapshot("id", MailboxIndex.read(index).orElseThrow(), List.of(work)))
                .stream()
                .map(copy -> copy.object().id())
                .toList();
    }

    private DesiredState give(String id) {
        return desiredState.give(new CopyKey("a", key(id)));
    }

    @Test
    void onlyWhatTheIndexNamesIsWithdrawn() {
        obey("{}", ONE, TWO);
        assertThat(obey("withdraw: [" + ONE + "]")).containsExactlyInAnyOrder(ONE, TWO);
        assertThat(give(ONE)).isEqualTo(new DesiredState.Remove(false));
        assertThat(give(TWO)).isEqualTo(new DesiredState.Keep(null));
    }

    @Test
    void droppedOrdersLeaveEveryCopyAloneAndAreAllNewWhenTheyReturn() {
        obey("withdraw: [" + TWO + "]", ONE);
        desiredState.drop();
        assertThat(List.of(give(ONE), give(TWO))).containsOnly(new DesiredState.Keep(null));
        assertThat(obey("withdraw: [" + TWO + "]", ONE)).containsExactlyInAnyOrder(ONE, TWO);
    }

    @Test
    void onlyChangedOrdersAreLookedAtAndNamespacesFirst() {
        assertThat(obey("{}", ONE, SHOP, TWO)).startsWith(SHOP).hasSize(3);
        assertThat(obey("count: 6", TWO, ONE, SHOP)).isEmpty();
        assertThat(obey("works: [{keep: [0]}]", TWO, ONE, SHOP)).containsExactly(TWO);
        assertThat(give(TWO)).isEqualTo(new DesiredState.Hold(order(TWO), "", false));
        assertThat(give(ONE)).isEqualTo(order(ONE));
    }

    @Test
    void aRuleIsRecordedWithOrWithoutALetterAndNothingElseIsWritten() {
        obey("rules: {%s: {removal: Orphan}, %s: {removal: Orphan}}".formatted(ONE, TWO), ONE);
        for (String id : List.of(ONE, TWO)) {
            assertThat(give(id)).isInstanceOfSatisfying(DesiredState.Hold.class, hold -> {
                assertThat(hold.keepsRecord()).isTrue();
                assertThat(((DesiredState.Put) hold.withheld()).terms().removal())
                        .isEqualTo(DeletionPolicy.ORPHAN);
            });
        }
    }

    @Test
    void aCopyThatIsNewerThanTheIndexHoldsEverythingUntilALaterOne() {
        obey("withdraw: [" + TWO + "]", ONE);
        store.restoreGuard().saw("a", 9);
        assertThat(List.of(give(ONE), give(TWO))).allMatch(DesiredState.Hold.class::isInstance);
        assertThat(obey("{count: 10, withdraw: [" + TWO + "]}", ONE)).containsExactlyInAnyOrder(ONE, TWO);
        assertThat(give(ONE)).isEqualTo(order(ONE));
    }
}
