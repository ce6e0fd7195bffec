package dev.drover.placement.rules;

import static dev.drover.Fixtures.hubObject;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.ObjectKey;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks which dependencies are found in an object's pod templates. */
class PodTemplateReferencesTest {
    private static List<String> of(String id, String fields) {
        return PodTemplateReferences.of(hubObject(id, fields)).stream()
                .map(ObjectKey::toString)
                .toList();
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            ServiceAccount | serviceAccountName: x
            ServiceAccount | serviceAccount: x
            Secret | imagePullSecrets: [{name: x}]
            ConfigMap | initContainers: [{env: [{name: a, valueFrom: {configMapKeyRef: {name: x, key: k}}}]}]
            Secret | ephemeralContainers: [{env: [{name: a, valueFrom: {secretKeyRef: {name: x, key: k}}}]}]
            ConfigMap | initContainers: [{envFrom: [{configMapRef: {name: x, optional: true}}]}]
            Secret | initContainers: [{envFrom: [{secretRef: {name: x}}]}]
            ConfigMap | volumes: [{name: v, configMap: {name: x}}]
            Secret | volumes: [{name: v, secret: {secretName: x}}]
            ConfigMap | volumes: [{name: v, projected: {sources: [{configMap: {name: x}}]}}]
            Secret | volumes: [{name: v, projected: {sources: [{secret: {name: x}}]}}]
            Secret | volumes: [{name: v, csi: {nodePublishSecretRef: {name: x}}}]
            Secret | volumes: [{name: v, azureFile: {secretName: x}}]
            Secret | volumes: [{name: v, iscsi: {secretRef: {name: x}}}, {name: w, rbd: {secretRef: {name: x}}}]
            PersistentVolumeClaim | volumes: [{name: v, persistentVolumeClaim: {claimName: x}}]
            PersistentVolumeClaim | volumes: [{ephemeral: {volumeClaimTemplate: {spec: {dataSource: {name: x}}}}}]
            ResourceClaim | resourceClaims: [{name: gpu, resourceClaimName: x}]
            ResourceClaimTemplate | resourceClaims: [{name: gpu, resourceClaimTemplateName: x}]
            """)
    void eachPlaceInAPodsSpecCounts(String kind, String place) {
        assertThat(of("Pod/shop/p", "spec: {containers: [{name: main}], " + place + "}"))
                .containsExactly(kind + " shop/x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Deployment.apps/shop/a | spec: {template: {spec: %s}}
            CronJob.batch/shop/a | spec: {jobTemplate: {spec: {template: {spec: %s}}}}
            PodTemplate/shop/a | template: {spec: %s}
            Cluster.example.com/shop/a | spec: {workers: [{template: {spec: %s}}]}
            """)
    void aTemplateIsFoundWhereverItsKindKeepsIt(String id, String shape) {
        assertThat(of(id, shape.formatted("{containers: [{envFrom: [{secretRef: {name: x}}]}]}")))
                .containsExactly("Secret shop/x");
    }

    @Test
    void whatOnlyLooksLikeAReferenceIsNone() {
        assertThat(of("Widget.example.com/shop/w", """
                spec:
                  secretRef: {name: outside}
                  pod:
                    containers: [{name: secret, env: [{name: secretRef, value: x}]}]
                    volumes:
                      - ephemeral: {volumeClaimTemplate: {spec: {dataSource: {kind: VolumeSnapshot, name: x}}}}
                      - ephemeral: {volumeClaimTemplate: {spec: {dataSourceRef: {namespace: other, name: x}}}}
                """)).isEmpty();
    }
}
