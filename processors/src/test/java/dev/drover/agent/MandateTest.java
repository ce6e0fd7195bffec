package dev.drover.agent;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.edge.AgentClaim;
import dev.drover.kube.Ledger;
import dev.drover.mailbox.Index;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MandateTest {
    private final Mandate mandate = new Mandate();

    private static Ledger ledger(String version, Map<String, String> notes) {
        return new Ledger("ledger-hub-1", version, "a", Map.of(), notes);
    }

    private static Ledger takenOverAt(String version) {
        return AgentClaim.dismiss(ledger(version, Map.of("agent", "serving")));
    }

    private void hear(long count, long serial) {
        mandate.hear(Index.read(yaml("{format: 1, hub: hub-1, count: %d, serial: %d}".formatted(count, serial)))
                .orElseThrow());
    }

    @Test
    void pushWritesOnlyToALedgerThatAnAgentHasClaimed() {
        Ledger unclaimed = ledger("7", Map.of());
        assertThat(AgentClaim.dismiss(unclaimed)).isEqualTo(unclaimed);

        Ledger dismissed = AgentClaim.dismiss(mandate.sign(unclaimed).orElseThrow());
        assertThat(dismissed.notes()).isEqualTo(Map.of("agent", "dismissed at 7"));
        assertThat(AgentClaim.dismiss(ledger("8", dismissed.notes())).notes()).isEqualTo(dismissed.notes());
    }

    @Test
    void aDismissalOutlastsTheLedgerAndTheMailboxThatWasLeftBehind() {
        assertThat(mandate.sign(takenOverAt("7"))).isEmpty();
        hear(5, 3);
        hear(5, 3);
        hear(4, 9);
        assertThat(mandate.bar()).contains(new Mandate.Bar(5, 4));
        assertThat(mandate.sign(Ledger.blank("ledger-hub-1"))).isEmpty();
    }

    @Test
    void aLaterIndexOverrulesThatDismissalAndNotTheNext() {
        mandate.sign(takenOverAt("7"));
        hear(5, 3);
        hear(5, 4);
        assertThat(mandate.sign(takenOverAt("7")).orElseThrow().note("agent")).isEqualTo("serving");
        assertThat(mandate.bar()).isEmpty();
        assertThat(mandate.sign(takenOverAt("9"))).isEmpty();
    }
}
