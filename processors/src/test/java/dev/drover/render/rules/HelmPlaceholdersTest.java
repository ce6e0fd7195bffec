package dev.drover.render.rules;

import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.spi.HelmRelease;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks that the values which the hub filled into a Helm chart's placeholders stay off the copy. */
class HelmPlaceholdersTest {
    private static final ObjectKey KEY = Fixtures.key("Service/shop/web");

    private static CanonicalJson service(String release, String operation) {
        return CanonicalJson.of(object(KEY.id(), """
                metadata:
                  annotations: {meta.helm.sh/release-name: '%s', meta.helm.sh/release-namespace: apps}
                  managedFields:
                  - manager: helm
                    operation: %s
                    fieldsV1: {f:spec: {f:clusterIP: {}, f:ports: {'k:{"port":80}': {f:nodePort: {}}}}}
                spec: {clusterIP: 10.0.0.7, ports: [{port: 80, nodePort: 30001}]}
                """.formatted(release, operation)));
    }

    private static ObjectNode record(int version, String manifest) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(Json.write(Json.object().put("manifest", manifest)).getBytes(StandardCharsets.UTF_8));
        }
        Base64.Encoder base64 = Base64.getEncoder();
        return yaml("{metadata: {labels: {version: '%d'}}, data: {release: '%s'}}"
                .formatted(version, base64.encodeToString(base64.encode(packed.toByteArray()))));
    }

    private static JsonNode specOfCopy(ObjectNode... records) {
        return ObjectSanitizer.sanitize(HelmPlaceholders.disown(service("web", "Apply"), List.of(records)), KEY)
                .path("spec");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {clusterIP: "", nodePort: null}          | ports: [{port: 80}]
            {clusterIP: 10.0.0.7, nodePort: null}    | {clusterIP: 10.0.0.7, ports: [{port: 80}]}
            {clusterIP: 10.0.0.70, nodePort: 30001}  | ports: [{port: 80, nodePort: 30001}]
            """)
    void onlyWhatTheNewestManifestHasTravels(String manifest, String expected) throws IOException {
        assertThat(specOfCopy(record(10, manifest), record(9, "{clusterIP: 10.0.0.7, nodePort: 30001}")))
                .isEqualTo(yaml(expected));
    }

    @Test
    void withoutAReadableRecordTheManagersDecide() {
        assertThat(List.of(specOfCopy(), specOfCopy(yaml("data: {release: damaged}"))))
                .containsOnly(yaml("{clusterIP: 10.0.0.7, ports: [{port: 80, nodePort: 30001}]}"));
    }

    @Test
    void aRecordIsReadOnlyForAnApplyAndByANameThatHelmAllows() {
        assertThat(HelmPlaceholders.releaseToRead(service("web", "Apply"), Kind.SERVICE))
                .contains(new HelmRelease("apps", "web"));
        assertThat(HelmPlaceholders.releaseToRead(service("web", "Update"), Kind.SERVICE))
                .isEmpty();
        assertThat(HelmPlaceholders.releaseToRead(service("web,owner!=helm", "Apply"), Kind.SERVICE))
                .isEmpty();
    }
}
