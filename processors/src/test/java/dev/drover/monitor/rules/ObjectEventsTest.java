package dev.drover.monitor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.HubObject;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.report.rules.Conditions;
import dev.drover.status.rules.TopProblems;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectEventsTest {
    private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
    private static final String WEB = "Deployment.apps/shop/web";

    private static ProblemEntry problem(String edge, ProblemReason reason, String message) {
        return new ProblemEntry(edge, "Deployment shop/web", new Problem(reason, message));
    }

    private static JsonNode event(String id, List<JsonNode> statuses, Instant now, ProblemEntry... problems) {
        HubObject object = Fixtures.hubObject(id, "metadata: {uid: u-1}");
        return ObjectEvents.event(object, new ObjectProblems(List.of(problems), true), statuses, false, NOW, now)
                .json()
                .tree();
    }

    private static JsonNode event(String id, ProblemEntry... problems) {
        return event(id, List.of(), NOW, problems);
    }

    @Test
    void anEventHasTheReasonTheFirstEdgeAndItsWords() {
        JsonNode event = event(
                WEB,
                problem("a", ProblemReason.UNREACHABLE, "away"),
                problem("d", ProblemReason.REJECTED, "never"),
                problem("c", ProblemReason.REJECTED, "no"),
                problem("b", ProblemReason.REJECTED, "port is taken"));

        assertThat(event.path("type").asText()).isEqualTo("Warning");
        assertThat(event.path("reason").asText()).isEqualTo("Rejected");
        assertThat(event.path("message").asText()).isEqualTo("On b and 2 other edges: port is taken");
        assertThat(ObjectEvents.read(event.path("metadata")).orElseThrow())
                .returns(new ObjectEvents.Subject("shop", "u-1"), ObjectEvents.Announcement::subject)
                .returns(ProblemReason.REJECTED, ObjectEvents.Announcement::reason);
    }

    @Test
    void anEventThatIsBuiltAgainKeepsItsName() {
        JsonNode first = event(WEB, problem("a", ProblemReason.REJECTED, "no"));
        JsonNode again = event(WEB, List.of(), NOW.plusSeconds(9), problem("b", ProblemReason.REJECTED, "never"));

        assertThat(again.at("/metadata/name")).isEqualTo(first.at("/metadata/name"));
    }

    @Test
    void aClusterRolesEventIsInDefaultUnderAValidName() {
        JsonNode event = event(
                "ClusterRole.rbac.authorization.k8s.io//:Shop:.till_", problem("a", ProblemReason.CONFLICT, "taken"));

        assertThat(event.at("/metadata/namespace").asText()).isEqualTo("default");
        assertThat(event.at("/metadata/name").asText()).matches("shop\\.till\\.[0-9a-f]{16}");
    }

    @Test
    void aSecretsEventNeverQuotesTheEdge() {
        JsonNode event = event("Secret/shop/db", problem("a", ProblemReason.REJECTED, "it was hunter2 before"));

        assertThat(event.toString()).doesNotContain("hunter2").contains("On a: the cause is withheld");
    }

    @ParameterizedTest
    @CsvSource({"the rollout of Propagation shop waits, Normal", "the policy is suspended, Warning"})
    void onlyARolloutsHoldIsNoWarning(String cause, String type) {
        assertThat(event(WEB, problem("a", ProblemReason.HELD, "it would be updated, but " + cause))
                        .path("type")
                        .asText())
                .isEqualTo(type);
    }

    @Test
    void aPolicysDiagnosisOfThePodsIsPassedOn() {
        ObjectNode status = Fixtures.yaml("{}");
        TopProblems.putInto(status, List.of(problem("a", ProblemReason.NOT_READY, "0 of 1; worst pod: OOMKilled")));

        assertThat(event(WEB, List.of(status), NOW, problem("a", ProblemReason.NOT_READY, "0 of 1"))
                        .path("message")
                        .asText())
                .isEqualTo("On a: 0 of 1; worst pod: OOMKilled");
    }

    @ParameterizedTest
    @CsvSource({
        // Minutes since the edit, minutes since Ready changed, the edge that the policy lists, and how often.
        "61, 61, a, 1, true",
        "61, 61, b, 20, true",
        "61, 61, b, 19, false",
        "59, 61, a, 1, false",
        "61, 59, a, 1, false",
    })
    void aProblemHasOutlivedItsEventOnlyIfNothingHasChangedForAnHour(
            int edited, int changed, String listedEdge, int listed, boolean expected) {
        HubObject object = Fixtures.hubObject(
                WEB,
                "metadata: {creationTimestamp: '2025-01-01T00:00:00Z', managedFields: [{manager: helm, time: '%s'}]}"
                        .formatted(NOW.minusSeconds(60L * edited)));
        ObjectNode status = Fixtures.yaml("{}");
        status.putArray("conditions")
                .add(Conditions.of("Ready", false, "Rejected", "no")
                        .put(Conditions.SINCE, NOW.minusSeconds(60L * changed).toString()));
        TopProblems.putInto(status, Collections.nCopies(listed, problem(listedEdge, ProblemReason.REJECTED, "no")));

        assertThat(ObjectEvents.hasOutlivedItsEvent(
                        object, problem("a", ProblemReason.REJECTED, "no"), List.of(status), NOW))
                .isEqualTo(expected);
    }
}
