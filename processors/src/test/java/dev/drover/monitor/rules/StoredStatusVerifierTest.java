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

        assertThat(new StoredStatusVerifier(cells(onA, onB), Set.of(excused), Set.of(), false).conditions(status))
                .singleElement()
                .returns(reason, FleetSnapshot.Condition::reason)
                .returns(reason.equals("Ready"), FleetSnapshot.Condition::isTrue);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "the first wave has no edge, Held, Held, 0, '', none, false, true",
        "the canary is trying, NotReady, Held, 1, a, none, false, true",
        "the canary is lost before the others have the change, Unreachable, Held, 0, a, none, false, true",
        "only a withdrawal waits, Ready, Ready, 1, a, none, true, true",
        "an edge is lost after the last wave, Unreachable, Ready, 1, a, none, false, false",
        "that edge is back and soaks, Ready, Ready, 2, a, none, false, false",
        "a suspended edge was passed by, Ready, Held, 1, '', b, false, false"
    })
    void aRolloutIsUnderWayWhileAnEdgeThatCanBeChangedLacksTheRevision(
            String situation,
            String onA,
            String onB,
            int updated,
            String waitingFor,
            String suspended,
            boolean hasWithdrawals,
            boolean isUnderWay) {
        JsonNode status = yaml("{clusters: [a, b], rollout: {wave: 1, waves: 2, updated: %d, waitingFor: [%s]}}"
                .formatted(updated, waitingFor));

        assertThat(new StoredStatusVerifier(cells(onA, onB), Set.of(), Set.of(suspended), hasWithdrawals)
                        .rollout(status))
                .map(FleetSnapshot.Rollout::isUnderWay)
                .contains(isUnderWay);
    }
}
