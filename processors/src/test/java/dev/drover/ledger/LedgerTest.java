package dev.drover.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.Fixtures;
import dev.drover.core.Kind;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private static final String FORMAT_1 = """
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: ledger-hub-1, resourceVersion: '7'}
            data:
              format: '1'
              edgeCluster: edge-1
              kinds: '{"ConfigMap":{"custom":false,"version":"v1"},"Widget.example.com":{"custom":true,"version":"v2"}}'
            """;

    @Test
    void formatOneOpensWholeAndIsWrittenAsItWasRead() {
        Ledger ledger = Ledger.of(Fixtures.yaml(FORMAT_1));
        assertThat(ledger.edgeCluster()).isEqualTo("edge-1");
        assertThat(ledger.kinds())
                .containsEntry(new Kind("example.com", "Widget"), new Ledger.Entry("v2", true))
                .hasSize(2);
        assertThat(ledger.toConfigMap()).isEqualTo(Fixtures.yaml(FORMAT_1));
    }

    @Test
    void aLedgerThatCannotBeReadIsNeverTakenForAnEmptyOne() {
        assertThatThrownBy(() -> Ledger.of(Fixtures.yaml(FORMAT_1.replace("format: '1'", "format: '2'"))))
                .hasMessageContaining("upgrade Drover");
        assertThatThrownBy(() -> Ledger.of(Fixtures.yaml(FORMAT_1.replace("'{\"ConfigMap", "'["))))
                .hasMessageContaining("damaged");
    }
}
