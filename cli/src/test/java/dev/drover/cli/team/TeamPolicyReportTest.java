package dev.drover.cli.team;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.status.rules.TopProblems;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests what a status tells of the ConfigMap's copy on the edge a. The policy sends two objects to two edges. */
class TeamPolicyReportTest {
    private static final ObjectKey SETTINGS = new ObjectKey(Kind.CONFIG_MAP, "shop", "settings");
    private static final ObjectKey DB = new ObjectKey(Kind.SECRET, "shop", "db");

    /** Each problem is EDGE:NAME:REASON. */
    private static String stateOf(String ready, int desired, int readyCopies, String problems, Kind... outdated) {
        ObjectNode policy = Json.object().set("status", Json.parse("""
                {"clusters": ["a", "b"], "copies": {"desired": %d, "ready": %d},
                 "conditions": [{"type": "Ready", "status": "%s"}]}
                """.formatted(desired, readyCopies, ready)));
        Stream.of(problems.split(" "))
                .filter(each -> !each.isEmpty())
                .map(each -> each.split(":"))
                .forEach(parts -> policy.withArray("/status/problems")
                        .addObject()
                        .put("cluster", parts[0])
                        .put(
                                "object",
                                (parts[1].equals("settings") ? SETTINGS : new ObjectKey(Kind.SECRET, "shop", parts[1]))
                                        .toString())
                        .put("reason", parts[2]));
        ObjectKey key = new ObjectKey(Kind.TEAM_PROPAGATION, "shop", "app");
        return new TeamPolicyReport(key, policy, Set.of(SETTINGS, DB), List.of(outdated))
                .outcomeOf(SETTINGS, "a")
                .state();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # Ready, desired, ready, problems, state
            True,  4, 4, '',                               Ready
            False, 4, 3, a:settings:Forbidden,             Forbidden
            False, 4, 3, b:settings:Forbidden,             Ready
            False, 4, 2, a:db:Rejected b:db:Rejected,      Ready
            # A copy is on its way, and it may be this one.
            False, 4, 3, '',                               Unknown
            False, 4, 2, a:db:Rejected,                    Unknown
            # Neither a warning nor a copy that has stayed behind accounts for the copy that is not ready.
            False, 4, 3, a:db:Dropped,                     Unknown
            False, 4, 3, a:old:Held,                       Unknown
            False, 4, 3, c:db:Held,                        Unknown
            # The counts leave out a tolerated edge, or an object that Drover has yet to see.
            False, 2, 1, b:db:Unreachable,                 Unknown
            False, 0, 0, '',                               Unknown
            """)
    void aCopyIsReadyOnlyIfTheStatusAccountsForEveryCopyThatIsNot(
            String ready, int desired, int readyCopies, String problems, String expected) {
        assertThat(stateOf(ready, desired, readyCopies, problems)).isEqualTo(expected);
    }

    @Test
    void aFullListOfProblemsMayLackThatOfTheCopy() {
        assertThat(stateOf("True", 4, 4, "b:db:Unreachable ".repeat(TopProblems.LIMIT)))
                .isEqualTo("Unknown");
    }

    @Test
    void aReadyStatusSaysNothingOfAKindThatHasChangedSince() {
        assertThat(stateOf("True", 4, 4, "", Kind.CONFIG_MAP)).isEqualTo("Unknown");
        assertThat(stateOf("True", 4, 4, "", Kind.SECRET)).isEqualTo("Ready");
    }
}
