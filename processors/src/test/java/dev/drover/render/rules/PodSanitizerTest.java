package dev.drover.render.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import org.junit.jupiter.api.Test;

/** Checks that a bare Pod's copy has only what its author wrote. */
class PodSanitizerTest {
    private static JsonNode specOfCopy(ObjectNode object) {
        return ObjectSanitizer.sanitize(CanonicalJson.of(object), ObjectKey.of(object))
                .path("spec");
    }

    @Test
    void aBarePodIsScheduledByItsEdge() {
        ObjectNode pod = Fixtures.object("Pod/shop/a", """
                metadata: {managedFields: [{fieldsV1: {'f:spec': {'f:preemptionPolicy': {}}}}]}
                spec: {priority: 0, preemptionPolicy: Never, nodeName: hubs, ephemeralContainers: [{name: debug}]}""");
        assertThat(specOfCopy(pod)).isEqualTo(Fixtures.yaml("preemptionPolicy: Never"));
    }

    @Test
    void whatTheHubsAdmissionAddedStaysBehind() {
        ObjectNode pod = Fixtures.object("Pod/shop/a", """
                metadata:
                  managedFields:
                  - fieldsV1:
                      f:spec:
                        f:tolerations: {}
                        f:volumes: {'k:{"name":"own"}': {.: {}, f:name: {}}}
                        f:containers: {'k:{"name":"m"}': {.: {}, f:name: {}, f:resources: {}}}
                spec:
                  priorityClassName: hubs-default
                  serviceAccountName: default
                  volumes: [{name: own}, {name: kube-api-access-abcde}]
                  containers: [{name: m, resources: {limits: {cpu: 1}}, volumeMounts: [{mountPath: /token}]}]
                  tolerations:
                  - {key: own, operator: Exists}
                  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
                """);
        assertThat(specOfCopy(pod)).isEqualTo(Fixtures.yaml("""
                volumes: [{name: own}]
                containers: [{name: m, resources: {}}]
                tolerations: [{key: own, operator: Exists}]
                """));
    }
}
