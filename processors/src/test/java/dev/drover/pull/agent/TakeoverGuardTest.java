package dev.drover.pull.agent;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.ledger.EdgeLedgerCodec;
import dev.drover.ledger.Ledger;
import dev.drover.pull.format.MailboxIndex;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TakeoverGuardTest {
    private final TakeoverGuard takeoverGuard = new TakeoverGuard();

    private static Ledger ledger(String version, Map<String, String> notes) {
        return new Ledger("ledger-hub-1", version, "a", Map.of(), notes);
    }

    private static Ledger takenOverAt(String version) {
        return EdgeLedgerCodec.markTakenOver(ledger(version, Map.of("agent", "serving")));
    }

    private void observeIndex(long count, long serial) {
        takeoverGuard.observeIndex(
                MailboxIndex.read(yaml("{format: 1, hub: hub-1, count: %d, serial: %d}".formatted(count, serial)))
                        .orElseThrow());
    }

    @Test
    void pushWritesOnlyToALedgerThatAnAgentHasClaimed() {
        Ledger unclaimed = ledger("7", Map.of());
        assertThat(EdgeLedgerCodec.markTakenOver(unclaimed)).isEqualTo(unclaimed);

        Ledger dismissed =
                EdgeLedgerCodec.markTakenOver(takeoverGuard.claim(unclaimed).orElseThrow());
        assertThat(dismissed.values()).isEqualTo(Map.of("agent", "dismissed at 7"));
        assertThat(EdgeLedgerCodec.markTakenOver(ledger("8", dismissed.values()))
                        .values())
                .isEqualTo(dismissed.values());
    }

    @Test
    void aDismissalOutlastsTheLedgerAndTheMailboxThatWasLeftBehind() {
        assertThat(takeoverGuard.claim(takenOverAt("7"))).isEmpty();
        observeIndex(5, 3);
        observeIndex(5, 3);
        observeIndex(4, 9);
        assertThat(takeoverGuard.threshold()).contains(new TakeoverGuard.Threshold(5, 4));
        assertThat(takeoverGuard.claim(Ledger.blank("ledger-hub-1"))).isEmpty();
    }

    @Test
    void aLaterIndexOverrulesThatDismissalAndNotTheNext() {
        takeoverGuard.claim(takenOverAt("7"));
        observeIndex(5, 3);
        observeIndex(5, 4);
        assertThat(takeoverGuard.claim(takenOverAt("7")).orElseThrow().value("agent"))
                .isEqualTo("serving");
        assertThat(takeoverGuard.threshold()).isEmpty();
        assertThat(takeoverGuard.claim(takenOverAt("9"))).isEmpty();
    }
}
