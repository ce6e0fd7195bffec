package dev.drover.monitor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.report.rules.Conditions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionEventsTest {
    /** From words such as {@code Ready=False/Unreachable}. */
    private static ObjectNode status(String conditions, String message) {
        ObjectNode status = Json.object();
        Stream.of(conditions.split(" "))
                .filter(word -> !word.isEmpty())
                .map(word -> word.split("[=/]"))
                .map(part -> Conditions.of(part[0], part[1].equals("True"), part[2], message))
                .forEach(status.putArray("conditions")::add);
        return status;
    }

    private static List<ObjectNode> events(String name, String before, String after) {
        ObjectNode edge = Json.object().put("apiVersion", "drover.dev/v1alpha1").put("kind", "EdgeCluster");
        edge.putObject("metadata").put("name", name).put("uid", "u-1");
        edge.set("status", status(before, "then"));
        List<ConditionEvents.Notice> changes = ConditionEvents.changes(edge.path("status"), status(after, "now"));
        return ConditionEvents.events(HubObject.of(edge), changes, Instant.EPOCH).stream()
                .map(event -> event.json().tree())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "'', Ready=True/Connected Drained=False/NotDraining HubBehind=False/NotBehind, Normal Connected",
        "'', Ready=False/Duplicate, Warning Duplicate",
        "Ready=True/Connected, Ready=True/Connected, ''",
        "Ready=True/Connected, Ready=False/Unreachable, Warning Unreachable",
        "Ready=False/Unreachable, Ready=False/Unauthorized, Warning Unauthorized",
        "Drained=False/NotDraining, Drained=False/Draining, Normal Draining",
        "HubBehind=False/NotBehind, HubBehind=True/HubRestored, Warning HubRestored",
        "WithdrawalHeld=True/Brake, WithdrawalHeld=False/NotHeld, Normal NotHeld",
        "Applied=True/Applied Ready=True/Ready, Applied=True/Applied Ready=False/NotReady, Normal NotReady",
        "Applied=True/Applied Ready=True/Ready, Applied=False/Rejected Ready=False/Rejected, Warning Rejected",
    })
    void aChangeOfStatusOrReasonGivesOneEvent(String before, String after, String expected) {
        assertThat(events("shop", before, after))
                .map(event ->
                        event.path("type").asText() + " " + event.path("reason").asText())
                .isEqualTo(expected.isEmpty() ? List.of() : List.of(expected));
    }

    @Test
    void theLongestNameStillGivesAValidOneForEachEvent() {
        String name = "a".repeat(199) + "-" + "b".repeat(53);

        assertThat(events(name, "", "Ready=True/Connected Drained=True/Drained"))
                .map(event -> event.at("/metadata/name").asText())
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allMatch(each -> each.matches("a{199}\\.[0-9a-f]{16}"));
    }
}
