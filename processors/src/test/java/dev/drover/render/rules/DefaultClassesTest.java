package dev.drover.render.rules;

import static dev.drover.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks that a StorageClass or IngressClass which the hub defaulted is left to the edge. */
class DefaultClassesTest {
    @ParameterizedTest(name = "{0} {2}")
    @CsvSource(delimiter = '|', textBlock = """
            PersistentVolumeClaim     | storageClassName | {f:resources: {}}        | false
            PersistentVolumeClaim     | storageClassName | {f:storageClassName: {}} | true
            PersistentVolumeClaim     | storageClassName | {}                       | true
            Ingress.networking.k8s.io | ingressClassName | {f:rules: {}}            | false
            Ingress.networking.k8s.io | ingressClassName | {f:ingressClassName: {}} | true
            """)
    void aClassThatTheHubFilledInIsLeftToTheEdge(String kind, String field, String owned, boolean isSent) {
        ObjectKey key = Fixtures.key(kind + "/shop/a");
        CanonicalJson source = CanonicalJson.of(object(
                key.id(),
                "{metadata: {managedFields: [{fieldsV1: {f:spec: %s}}]}, spec: {%s: fast}}".formatted(owned, field)));

        ObjectNode copy = ObjectSanitizer.sanitize(source, key);

        assertThat(copy.path("spec").has(field)).isEqualTo(isSent);
        assertThat(DefaultClasses.leftToEdge(Fixtures.REFUSE, key.kind(), source, copy)
                        .edgeOwned())
                .isEqualTo(isSent ? List.of() : List.of("/spec/" + field));
        copy.withObjectProperty("spec").put(field, "overridden");
        assertThat(DefaultClasses.leftToEdge(Fixtures.REFUSE, key.kind(), source, copy))
                .isEqualTo(Fixtures.REFUSE);
    }
}
