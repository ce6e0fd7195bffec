package dev.drover.render.rules;

import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks how a hub object is sanitized, hashed and stamped as a copy. */
class RenderTest {
    private static ObjectNode clean(String id, String fields) {
        return ObjectSanitizer.sanitize(CanonicalJson.of(object(id, fields)), Fixtures.key(id));
    }

    private static DesiredState.Put put(String id, String fields) {
        return Fixtures.put(object(id, fields), Fixtures.REFUSE);
    }

    @Test
    void whatTheHubsServerSetStaysBehindAndAllElseTravels() {
        ObjectNode copy = clean("Widget.example.com/shop/w", """
                metadata:
                  uid: u
                  creationTimestamp: t
                  finalizers: [f]
                  ownerReferences: [{name: o}]
                  managedFields: [{manager: m}]
                  labels: {drover.dev/hub: other, app: web}
                  annotations: {kubectl.kubernetes.io/last-applied-configuration: x, drover.dev/hash: h}
                unknown: {big: 9007199254740993, none: null, empty: []}
                status: {up: true}
                """);
        assertThat(copy).isEqualTo(object("Widget.example.com/shop/w", """
                metadata: {labels: {app: web}}
                unknown: {big: 9007199254740993, none: null, empty: []}
                """));
    }

    @Test
    void aServiceKeepsOnlyThePortsThatAUserChose() {
        ObjectNode copy = clean("Service/shop/web", """
                metadata:
                  managedFields:
                  - fieldsV1: {'f:spec': {'f:ports': {'k:{"port":81,"protocol":"TCP"}': {'f:nodePort': {}}}}}
                spec:
                  clusterIP: 10.0.0.7
                  clusterIPs: [10.0.0.7]
                  ipFamilies: [IPv4]
                  healthCheckNodePort: 30003
                  ports: [{port: 80, protocol: TCP, nodePort: 30001}, {port: 81, protocol: TCP, nodePort: 30002}]
                """);
        assertThat(copy.path("spec"))
                .isEqualTo(yaml("ports: [{port: 80, protocol: TCP}, {port: 81, protocol: TCP, nodePort: 30002}]"));
        assertThat(clean("Service/shop/web", "spec: {clusterIP: None}")
                        .at("/spec/clusterIP")
                        .asText())
                .isEqualTo("None");
    }

    @Test
    void aJobLosesItsSelectorUnlessAUserWroteIt() {
        String job =
                "spec: {manualSelector: %s, selector: {a: b}, template: {metadata: {labels: {controller-uid: u}}}}";
        assertThat(clean("Job.batch/shop/j", job.formatted(false)).toString())
                .doesNotContain("\"selector", "controller-uid");
        assertThat(clean("Job.batch/shop/j", job.formatted(true)).toString()).contains("\"selector", "controller-uid");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {podReplacementPolicy: TerminatingOrFailed}          | false
            {podReplacementPolicy: Failed}                       | true
            {podReplacementPolicy: Failed, podFailurePolicy: {}} | false
            """)
    void aJobLosesTheDefaultThatAnOlderEdgeWouldRefuse(String spec, boolean isSent) {
        assertThat(put("Job.batch/shop/j", "spec: " + spec).body().text().contains("podReplacementPolicy"))
                .isEqualTo(isSent);
    }

    @Test
    void aClaimLosesOnlyABindingThatTheHubMade() {
        String id = "PersistentVolumeClaim/shop/data";
        String bound = "metadata: {annotations: {pv.kubernetes.io/bound-by-controller: 'yes'}}\n";
        assertThat(clean(id, bound + "spec: {volumeName: v}")).isEqualTo(object(id, "spec: {}"));
        assertThat(clean(id, "spec: {volumeName: v}")).isEqualTo(object(id, "spec: {volumeName: v}"));
    }

    @Test
    void theOwnershipMetadataAndTheHashAreThoseThatEdgesHoldAlready() {
        assertThat(put("ConfigMap/shop/settings", "data: {b: '2', a: '1'}")
                        .stamped(7)
                        .path("metadata"))
                .isEqualTo(yaml("""
                name: settings
                namespace: shop
                labels: {drover.dev/hub: hub-1}
                annotations:
                  drover.dev/object: ConfigMap/shop/settings
                  drover.dev/source: ConfigMap/shop/settings
                  drover.dev/removal: Delete
                  drover.dev/count: "7"
                  drover.dev/policies: Propagation.drover.dev//p
                  drover.dev/hash: aeefba6fa94e05a8099e279953c98d7c
                """));
    }

    @ParameterizedTest
    @CsvSource({
        "ConfigMap/shop/a, '', DELETE",
        "ConfigMap/shop/a, Orphan, ORPHAN",
        "ConfigMap/shop/a, Delet, ORPHAN",
        "PersistentVolumeClaim/shop/a, '', ORPHAN",
        "PersistentVolume//a, '', ORPHAN",
        "PersistentVolumeClaim/shop/a, delete, DELETE"
    })
    void whatHoldsDataIsOrphanedUnlessAnnotated(String id, String annotation, DeletionPolicy removal) {
        DesiredState.Put put = put(id, "metadata: {annotations: {drover.dev/on-removal: '" + annotation + "'}}");
        assertThat(put.options().deletionPolicy()).isEqualTo(removal);
        assertThat(Ownership.annotation(put.stamped(7), Ownership.REMOVAL)).isEqualTo(removal.apiValue());
    }

    @ParameterizedTest
    @ValueSource(strings = {"kind: Secret", "apiVersion: v2", "metadata: {name: b, namespace: shop}"})
    void aStepThatMakesAnotherObjectOfTheCopyFails(String change) {
        ObjectKey key = Fixtures.key("ConfigMap/shop/a");
        ObjectNode copy = object(key.id(), "{}");
        UnstampedCopy draft =
                new UnstampedCopy(key, key, Fixtures.ORIGIN, "v1", Fixtures.REFUSE, false, CanonicalJson.of(copy));
        assertThatThrownBy(() -> OwnershipStamper.stamp(draft, copy.setAll(yaml(change)), "hub-1"))
                .hasMessageContaining("same apiVersion");
    }

    @Test
    void stringDataIsSentAsTheServerWouldStoreIt() {
        DesiredState.Put put = put("Secret/shop/a", "stringData: {k: v}");
        assertThat(put.body()
                        .tree()
                        .without(List.of("metadata", "kind", "apiVersion"))
                        .toString())
                .isEqualTo("{\"data\":{\"k\":\"dg==\"}}");
        assertThat(put.toString()).doesNotContain("dg==");
    }
}
