package dev.drover.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.Fixtures;
import dev.drover.core.copy.HubEpoch;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.PendingDeletion;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HubLedgerCodecTest {
    private static final Ledger STORED = Ledger.blank("l")
            .withValue("count", "9")
            .withValue("gaps", "[[0,5]]")
            .withValue("brake", """
                    {"edges":{"a":10},"held":{"count":0,"edges":["b"],"objects":["y"],"time":20},"objects":{"x":10},\
                    "released":{"count":9,"edges":["c"],"objects":["z"],"time":15},"tripped":"edges"}""");

    @Test
    void theStoredFormIsReadAndWrittenAsItWas() {
        HubEpoch epoch = new HubEpoch(9, List.of(new HubEpoch.Gap(0, 5)));
        DeletionBrake brake = new DeletionBrake(
                Map.of("x", 10L),
                Map.of("a", 10L),
                DeletionBrake.Limit.EDGES,
                new DeletionBrake.Scope(Set.of("y"), Set.of("b"), 20, 0),
                0,
                new DeletionBrake.Scope(Set.of("z"), Set.of("c"), 15, 9));
        assertThat(HubLedgerCodec.epoch(STORED)).isEqualTo(epoch);
        assertThat(HubLedgerCodec.brake(STORED)).isEqualTo(brake);
        assertThat(HubLedgerCodec.with(HubLedgerCodec.with(Ledger.blank("l"), epoch), brake))
                .isEqualTo(STORED);
        assertThat(PendingDeletion.digest(Fixtures.key("ConfigMap/shop/settings")))
                .isEqualTo("1dsoidb");
    }

    @Test
    void aLedgerWithoutThemHasNoCountAndAnIdleBrake() {
        assertThat(HubLedgerCodec.epoch(Ledger.blank("l"))).isEqualTo(HubEpoch.ZERO);
        assertThat(HubLedgerCodec.brake(Ledger.blank("l"))).isEqualTo(DeletionBrake.IDLE);
    }

    @Test
    void damageIsNamed() {
        assertThatThrownBy(() -> HubLedgerCodec.brake(STORED.withValue("brake", "{")))
                .hasMessageContaining("'brake' is not JSON");
    }
}
