package dev.drover.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.Fixtures;
import dev.drover.kube.Ledger;
import dev.drover.plan.Brake;
import dev.drover.plan.Count;
import dev.drover.plan.Loss;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LedgerNotesTest {
    private static final Ledger STORED =
            Ledger.blank("l").withNote("count", "9").withNote("gaps", "[[0,5]]").withNote("brake", """
                    {"edges":{"a":10},"held":{"count":0,"edges":["b"],"objects":["y"],"time":20},"objects":{"x":10},\
                    "released":{"count":9,"edges":["c"],"objects":["z"],"time":15},"tripped":"edges"}""");

    @Test
    void theStoredFormIsReadAndWrittenAsItWas() {
        Count count = new Count(9, List.of(new Count.Gap(0, 5)));
        Brake brake = new Brake(
                Map.of("x", 10L),
                Map.of("a", 10L),
                Brake.Limit.EDGES,
                new Brake.Scope(Set.of("y"), Set.of("b"), 20, 0),
                0,
                new Brake.Scope(Set.of("z"), Set.of("c"), 15, 9));
        assertThat(LedgerNotes.count(STORED)).isEqualTo(count);
        assertThat(LedgerNotes.brake(STORED)).isEqualTo(brake);
        assertThat(LedgerNotes.with(LedgerNotes.with(Ledger.blank("l"), count), brake))
                .isEqualTo(STORED);
        assertThat(Loss.mark(Fixtures.key("ConfigMap/shop/settings"))).isEqualTo("1dsoidb");
    }

    @Test
    void aLedgerWithoutThemHasNoCountAndAnIdleBrake() {
        assertThat(LedgerNotes.count(Ledger.blank("l"))).isEqualTo(Count.ZERO);
        assertThat(LedgerNotes.brake(Ledger.blank("l"))).isEqualTo(Brake.IDLE);
    }

    @Test
    void damageIsNamed() {
        assertThatThrownBy(() -> LedgerNotes.brake(STORED.withNote("brake", "{")))
                .hasMessageContaining("'brake' is not JSON");
    }
}
