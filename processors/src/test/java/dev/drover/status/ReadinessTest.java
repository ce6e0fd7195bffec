package dev.drover.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadinessTest {
    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Deployment.apps  | {} | has not yet seen
            Deployment.apps  | {observedGeneration: 2, updatedReplicas: 1} | 1 of 2 replicas are updated
            Deployment.apps  | {observedGeneration: 2, updatedReplicas: 2, replicas: 3} | 1 old replicas
            Deployment.apps  | {observedGeneration: 2, updatedReplicas: 2, availableReplicas: 2} |
            StatefulSet.apps | {observedGeneration: 2, readyReplicas: 2, updateRevision: b} | rolling update
            StatefulSet.apps | {observedGeneration: 2, readyReplicas: 2} |
            DaemonSet.apps   | {observedGeneration: 2, desiredNumberScheduled: 1} | 0 of 1
            Job.batch        | {conditions: [{type: Failed, status: 'True', reason: Backoff}]} | Backoff
            Job.batch        | {conditions: [{type: Complete, status: 'True'}]} |
            Widget           | {} |
            Widget           | {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]} | has not yet seen
            Widget           | {conditions: [{type: Ready, status: 'False', message: no disk}]} | no disk
            """)
    void aCopySaysWhatItWaitsFor(String kind, String status, String waitsFor) {
        ObjectNode copy =
                Fixtures.object(kind + "/shop/a", "metadata: {generation: 2}\nspec: {replicas: 2}\nstatus: " + status);
        String actual = Readiness.of(copy).waitsFor();
        if (waitsFor == null) {
            assertThat(actual).isNull();
        } else {
            assertThat(actual).contains(waitsFor);
        }
    }

    @Test
    void anObjectWhoseSchemaDeclaresConditionsMustHaveSome() {
        assertThat(Readiness.expectingConditions(Readiness.of(Fixtures.object("Widget/shop/a", "{}")))
                        .waitsFor())
                .contains("no conditions");
    }
}
