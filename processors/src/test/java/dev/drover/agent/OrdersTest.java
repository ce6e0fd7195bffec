package dev.drover.agent;

import static dev.drover.Fixtures.HUB_ID;
import static dev.drover.Fixtures.REFUSE;
import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.put;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.edge.Commons;
import dev.drover.mailbox.Consignment;
import dev.drover.mailbox.Index;
import dev.drover.mailbox.Letter;
import dev.drover.mailbox.Work;
import dev.drover.model.CopyKey;
import dev.drover.model.Dialects;
import dev.drover.model.Json;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import dev.drover.plan.Brake;
import dev.drover.store.Store;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OrdersTest {
    private static final String ONE = "ConfigMap/shop/one";
    private static final String TWO = "ConfigMap/shop/two";
    private static final String SHOP = "Namespace//shop";

    private final Store store =
            new Store(HUB_ID, new Store.Caution(false, Brake.Limits.OFF), new Dialects(List.of()), () -> 0);
    private final Orders orders = new Orders(store, "a");

    private static Order.Put order(String id) {
        return put(object(id, "{}"), REFUSE);
    }

    /** The index has these further fields, and one work has a letter for each id. */
    private List<String> obey(String fields, String... ids) {
        List<Letter> letters = Stream.of(ids).map(id -> Letter.of(order(id))).toList();
        Work work = Work.read(Json.object().set("spec", Work.spec(letters)), null, new Commons());
        ObjectNode index =
                yaml("{format: 1, hub: hub-1, count: 5, works: [{}]}").setAll(yaml(fields));
        return orders.obey(new Consignment("id", Index.read(index).orElseThrow(), List.of(work))).stream()
                .map(copy -> copy.object().id())
                .toList();
    }

    private Order give(String id) {
        return orders.give(new CopyKey("a", key(id)));
    }

    @Test
    void onlyWhatTheIndexNamesIsWithdrawn() {
        obey("{}", ONE, TWO);
        assertThat(obey("withdraw: [" + ONE + "]")).containsExactlyInAnyOrder(ONE, TWO);
        assertThat(give(ONE)).isEqualTo(new Order.Remove(false));
        assertThat(give(TWO)).isEqualTo(new Order.Keep(null));
    }

    @Test
    void droppedOrdersLeaveEveryCopyAloneAndAreAllNewWhenTheyReturn() {
        obey("withdraw: [" + TWO + "]", ONE);
        orders.drop();
        assertThat(List.of(give(ONE), give(TWO))).containsOnly(new Order.Keep(null));
        assertThat(obey("withdraw: [" + TWO + "]", ONE)).containsExactlyInAnyOrder(ONE, TWO);
    }

    @Test
    void onlyChangedOrdersAreLookedAtAndNamespacesFirst() {
        assertThat(obey("{}", ONE, SHOP, TWO)).startsWith(SHOP).hasSize(3);
        assertThat(obey("count: 6", TWO, ONE, SHOP)).isEmpty();
        assertThat(obey("works: [{keep: [0]}]", TWO, ONE, SHOP)).containsExactly(TWO);
        assertThat(give(TWO)).isEqualTo(new Order.Hold(order(TWO), "", false));
        assertThat(give(ONE)).isEqualTo(order(ONE));
    }

    @Test
    void aRuleIsRecordedWithOrWithoutALetterAndNothingElseIsWritten() {
        obey("rules: {%s: {removal: Orphan}, %s: {removal: Orphan}}".formatted(ONE, TWO), ONE);
        for (String id : List.of(ONE, TWO)) {
            assertThat(give(id)).isInstanceOfSatisfying(Order.Hold.class, hold -> {
                assertThat(hold.keepsRecord()).isTrue();
                assertThat(((Order.Put) hold.withheld()).terms().removal()).isEqualTo(Removal.ORPHAN);
            });
        }
    }

    @Test
    void aCopyThatIsNewerThanTheIndexHoldsEverythingUntilALaterOne() {
        obey("withdraw: [" + TWO + "]", ONE);
        store.counter().saw("a", 9);
        assertThat(List.of(give(ONE), give(TWO))).allMatch(Order.Hold.class::isInstance);
        assertThat(obey("{count: 10, withdraw: [" + TWO + "]}", ONE)).containsExactlyInAnyOrder(ONE, TWO);
        assertThat(give(ONE)).isEqualTo(order(ONE));
    }
}
