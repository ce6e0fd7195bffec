package dev.drover.render.rules;

import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks that a Service's cluster IP is copied only if its author chose it. */
class ServiceSanitizerTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            allocated | {f:type: {}}       | {}                        | {}
            chosen    | {f:clusterIP: {}}  | {}                        | {clusterIP: 10.0.0.7}
            as a list | {f:clusterIPs: {}} | {}                        | {clusterIP: 10.0.0.7, clusterIPs: [10.0.0.7]}
            pinned    | {f:type: {}}       | {"clusterIP": "10.0.0.7"} | {clusterIP: 10.0.0.7}
            left open | {f:type: {}}       | {"clusterIP": ""}         | {}
            """)
    void aClusterIpTravelsOnlyIfItsAuthorChoseIt(String name, String owned, String lastApplied, String expected) {
        ObjectNode service = object("Service/shop/web", """
                metadata:
                  annotations: {%s: '{"spec": %s}'}
                  managedFields: [{manager: kubectl, fieldsV1: {f:spec: %s}}]
                spec: {clusterIP: 10.0.0.7, clusterIPs: [10.0.0.7]}
                """.formatted(Ownership.LAST_APPLIED, lastApplied, owned));
        assertThat(ObjectSanitizer.sanitize(CanonicalJson.of(service), ObjectKey.of(service))
                        .path("spec"))
                .isEqualTo(yaml(expected));
    }
}
