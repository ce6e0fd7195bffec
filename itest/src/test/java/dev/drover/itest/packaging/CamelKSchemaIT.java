package dev.drover.itest.packaging;

import static dev.drover.itest.packaging.CamelKIT.MANIFESTS;
import static dev.drover.itest.packaging.CamelKIT.WITH_ROUTE;
import static dev.drover.itest.packaging.CamelKIT.read;
import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.SharedFleetExtension;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.pod.ChartRelease;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Checks the two Camel K Integrations as documents, without running them. */
class CamelKSchemaIT {
    private static final String PLAIN = "integration.yaml";
    private static final String CRDS = "camelk.crds";

    @Test
    void theExampleWithARouteAddsNothingElseAndBothRunTheChartsImage() throws IOException {
        JsonNode example = read(WITH_ROUTE).get(1);
        ((ObjectNode) example.at("/spec/traits")).remove("mount");
        ((ArrayNode) example.at("/spec/traits/environment/vars"))
                .removeIf(variable -> variable.asText().startsWith("DROVER_ROUTES="));
        JsonNode chart = TestCluster.yaml(Files.readString(ChartRelease.CHART.resolve("Chart.yaml")));

        assertThat(read(PLAIN)).containsExactly(example);
        assertThat(example.at("/spec/traits/container/image").asText())
                .isEqualTo("drover:" + chart.path("appVersion").asText());
    }

    @Test
    @EnabledIfSystemProperty(
            named = CRDS,
            matches = ".+",
            disabledReason = "-D" + CRDS + " must name a folder with camel.apache.org_integrations.yaml.gz")
    @ExtendWith(SharedFleetExtension.class)
    void camelKsOwnSchemaAcceptsBothIntegrations(TestFleet fleet, @TempDir Path folder) throws IOException {
        TestCluster hub = fleet.hub;
        Path crd = folder.resolve("crd.yaml");
        Path packed = Path.of(System.getProperty(CRDS), "camel.apache.org_integrations.yaml.gz");
        try (InputStream in = new GZIPInputStream(Files.newInputStream(packed))) {
            Files.copy(in, crd);
        }
        Path mistyped = Files.writeString(
                folder.resolve(PLAIN),
                Files.readString(MANIFESTS.resolve(PLAIN)).replace("readinessProbe:", "readinessPath:"));
        hub.kubectl("apply", "--server-side", "--filename", crd).orFail();
        try {
            eventually(() -> validate(hub, MANIFESTS.resolve(PLAIN)).orFail());
            assertThat(validate(hub, MANIFESTS.resolve(WITH_ROUTE)).orFail())
                    .contains("integration.camel.apache.org/drover");
            assertThat(validate(hub, mistyped).err()).contains("unknown field", "readinessPath");
        } finally {
            hub.kubectl("delete", "--filename", crd).orFail();
        }
    }

    private static ChildProcess.Exit validate(TestCluster hub, Path file) {
        return hub.kubectl("create", "--dry-run=server", "--validate=strict", "--filename", file);
    }
}
