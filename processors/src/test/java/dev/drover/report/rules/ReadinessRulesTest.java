package dev.drover.report.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadinessRulesTest {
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
            Widget           | {conditions: [{type: Programmed, status: Unknown}]} | Programmed
            Widget           | {conditions: [{type: Ready, status: 'True'}, {type: Stalled, status: 'True'}]} | Stalled
            Widget           | {conditions: [{type: Reconciling, status: 'True'}]} | Reconciling
            Widget           | {conditions: [{type: Stalled, status: 'False'}, {type: Synced, status: 'False'}]} |
            Widget           | {observedGeneration: 2, conditions: [{type: Released, observedGeneration: 1}]} |
            Widget           | {parents: [{conditions: [{type: Accepted, status: 'False'}]}]} | Accepted is False
            Widget           | {nodes: [{conditions: [{type: Ready, status: 'False'}]}]} |
            ReplicaSet.apps  | {observedGeneration: 2} | 0 of 2 replicas are available
            ReplicaSet.apps  | {conditions: [{type: ReplicaFailure, status: 'True', message: quota}]} | quota
            ReplicaSet.apps  | {replicas: 2, availableReplicas: 2, readyReplicas: 2, fullyLabeledReplicas: 2} |
            ReplicaSet.apps  | {replicas: 3, availableReplicas: 3, readyReplicas: 3, fullyLabeledReplicas: 3} | surplus
            ReplicationController | {replicas: 2} | 0 of 2
            Pod              | {phase: Pending, conditions: [{type: PodScheduled, status: 'False'}]} | Pending
            Pod              | {phase: Running, conditions: [{type: Ready, status: 'True'}]} |
            Pod              | {phase: Failed, conditions: [{type: Ready, status: 'True'}]} | Failed
            Pod              | {phase: Succeeded, conditions: [{type: Ready, status: 'False', observedGeneration: 1}]} |
            PersistentVolumeClaim | {phase: Pending} | not Bound
            PersistentVolumeClaim | {phase: Bound} |
            Service          | {loadBalancer: {}} |
            PodDisruptionBudget.policy | {observedGeneration: 1} | has not yet seen
            PodDisruptionBudget.policy | {conditions: [{type: DisruptionAllowed, status: 'False'}]} |
            """)
    void aCopySaysWhatItWaitsFor(String kind, String status, String waitsFor) {
        ObjectNode copy =
                Fixtures.object(kind + "/shop/a", "metadata: {generation: 2}\nspec: {replicas: 2}\nstatus: " + status);
        String actual = ReadinessRules.of(copy).notReadyReason();
        if (waitsFor == null) {
            assertThat(actual).isNull();
        } else {
            assertThat(actual).contains(waitsFor);
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {spec: {storageClassName: local}} | true
            {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: local}}} | true
            {spec: {storageClassName: other}} | false
            {spec: {storageClassName: local, volumeName: disk}} | false
            {spec: {storageClassName: local}, status: {phase: Lost}} | false
            {spec: {storageClassName: local}, metadata: {annotations: {volume.kubernetes.io/selected-node: a}}} | false
            """)
    void aClaimIsReadyWhileItOnlyWaitsForItsFirstConsumer(String claim, boolean isReady) {
        ObjectNode copy = Fixtures.object("PersistentVolumeClaim/shop/a", claim);
        assertThat(ReadinessRules.of(copy, Set.of("local")).notReadyReason() == null)
                .isEqualTo(isReady);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            [] | false
            [{type: Established, status: 'True'}] | true
            [{type: NamesAccepted, status: 'False'}, {type: Established, status: 'True'}] | false
            """)
    void aDefinitionIsReadyOnceItIsEstablished(String conditions, boolean isReady) {
        ObjectNode copy = Fixtures.object(
                "CustomResourceDefinition.apiextensions.k8s.io//a", "status: {conditions: " + conditions + "}");
        assertThat(ReadinessRules.of(copy).notReadyReason() == null).isEqualTo(isReady);
    }

    @Test
    void anObjectWhoseSchemaDeclaresConditionsMustHaveSome() {
        assertThat(ReadinessRules.expectingConditions(ReadinessRules.of(Fixtures.object("Widget/shop/a", "{}")))
                        .notReadyReason())
                .contains("no conditions");
    }
}
