package dev.drover.status.rules;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.report.rules.Conditions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UndeliveredStatusTest {
    private static final HubObject WIDGET =
            Fixtures.hubObject("Widget.example.com/shop/w", "metadata: {generation: 4}");
    private static final List<CopyReport> REFUSED = List.of(new CopyReport(
            new CopyKey("a", WIDGET.key()),
            false,
            new Problem(ProblemReason.REJECTED, "why"),
            ObservedCopy.StatusDigest.NONE));

    private static UndeliveredStatus widgetWith(String statusSchema) {
        String definition = "spec: {versions: [{name: v1, schema: {openAPIV3Schema: {properties: {status: %s}}}}]}";
        return new UndeliveredStatus(WIDGET, true, StatusSchema.of(yaml(definition.formatted(statusSchema)), "v1"));
    }

    private static List<CanonicalJson> candidates(UndeliveredStatus status) {
        return status.prependTo(List.of(CanonicalJson.EMPTY), REFUSED, Instant.EPOCH);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {properties: {conditions: {items: {properties: {type: {}, status: {}}}}}} \
                | conditions: [{type: Reconciling, status: 'True'}]
            {properties: {observedGeneration: {type: integer}}} | observedGeneration: 3
            {required: [hosts], properties: {observedGeneration: {type: integer}, hosts: {type: array}}} \
                | {observedGeneration: 3, hosts: []}
            """)
    void aCustomObjectSaysSoInTheWayThatItsSchemaLeaves(String schema, String status) {
        assertThat(widgetWith(schema).isNeeded()).isTrue();
        assertThat(candidates(widgetWith(schema))).containsExactly(CanonicalJson.of(yaml(status)), CanonicalJson.EMPTY);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            {properties: {phase: {type: string}}}
            {properties: {conditions: {items: {properties: {type: {enum: [Ready]}, status: {}}}}}}
            {properties: {conditions: {items: {required: [node], properties: {type: {}, status: {}}}}}}
            """)
    void aSchemaMayLeaveNoWay(String schema) {
        assertThat(widgetWith(schema).isNeeded()).isFalse();
    }

    @Test
    void aServiceAndAFreeFormStatusNameTheEdgeAndTheCause() {
        HubObject service = Fixtures.hubObject("Service/shop/web", "{}");
        assertThat(List.of(
                        new UndeliveredStatus(service, true, StatusSchema.NONE),
                        widgetWith("{x-kubernetes-preserve-unknown-fields: true}")))
                .map(status ->
                        Conditions.describe(candidates(status).get(0).tree().at("/conditions/0")))
                .containsOnly("Reconciling is True: Rejected: a: why");
    }
}
