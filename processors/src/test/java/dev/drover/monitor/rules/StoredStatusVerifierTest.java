package dev.drover.monitor.rules;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredStatusVerifierTest {
    private static Map<String, Map<String, Integer>> cells(String onA, String onB) {
        return Map.of("a", Map.of(onA, 1), "b", Map.of(onB, 1));
    }

    @ParameterizedTest(name = "{0} and {1}, with {2} excused")
    @CsvSource({
        "Ready, Ready, none, Ready",
        "Ready, Pending, none, Pending",
        "Silent, Ready, none, Silent",
        "Pending, Failed, none, Failed",
        "Ready, Unreachable, none, Unreachable",
        "Ready, Unreachable, b, Ready"
    })
    void aStatusThatSaysReadyShowsOnlyIfTheCopiesAgree(String onA, String onB, String excused, String reason) {
        JsonNode status = yaml("conditions: [{type: Ready, status: 'True', reason: Ready}]");

        assertThat(new StoredStatusVerifier(cells(onA, onB), Set.of(excused)).conditions(status))
                .singleElement()
                .returns(reason, FleetSnapshot.Condition::reason)
                .returns(reason.equals("Ready"), FleetSnapshot.Condition::isTrue);
    }
}
