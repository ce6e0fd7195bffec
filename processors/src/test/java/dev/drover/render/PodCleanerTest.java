package dev.drover.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.model.Document;
import dev.drover.model.ObjectKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodCleanerTest {
    private static JsonNode specOfCopy(ObjectNode object) {
        return Cleaner.clean(Document.of(object), ObjectKey.of(object)).path("spec");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | helm                      | f:template |                           | false
            1 | helm                      | f:replicas |                           | true
            3 | helm                      | f:template |                           | true
            1 | kubectl-client-side-apply | f:replicas | {"spec": {}}              | false
            1 | kubectl-client-side-apply | f:replicas | {"spec": {"replicas": 1}} | true
            1 | kubectl-client-side-apply | f:replicas | not JSON                  | true
            1 | kubectl-edit              | f:replicas | {"spec": {}}              | true
            """)
    void replicasTravelUnlessTheyAreTheHubsDefault(
            int replicas, String manager, String managed, String lastApplied, boolean travel) {
        ObjectNode web = Fixtures.object("Deployment.apps/shop/web", """
                metadata: {managedFields: [{manager: %s, fieldsV1: {'f:spec': {'%s': {}}}}]}
                spec: {replicas: %d}""".formatted(manager, managed, replicas));
        if (lastApplied != null) {
            web.withObject("/metadata/annotations").put(Cleaner.LAST_APPLIED, lastApplied);
        }
        assertThat(specOfCopy(web).has("replicas")).isEqualTo(travel);
    }

    @Test
    void aBarePodIsScheduledByItsEdge() {
        ObjectNode pod = Fixtures.object("Pod/shop/a", """
                metadata: {managedFields: [{fieldsV1: {'f:spec': {'f:preemptionPolicy': {}}}}]}
                spec: {priority: 0, preemptionPolicy: Never, nodeName: hubs, ephemeralContainers: [{name: debug}]}""");
        assertThat(specOfCopy(pod)).isEqualTo(Fixtures.yaml("preemptionPolicy: Never"));
    }
}
