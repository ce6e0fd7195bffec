package dev.drover.kube.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeconfigExportTest {
    @Test
    void theUserKeepsItsFilesAndItsPluginAndTheClusterOnlyItsProxy(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("config"),
                KubeconfigSamples.with(
                        KubeconfigSamples.SERVER + ", proxy-url: 'http://127.0.0.1:1', insecure-skip-tls-verify: true",
                        "client-key: keys/a.key, as: ann,"
                                + " exec: {command: bin/login, args: [7], provideClusterInfo: yes}"));
        ObjectNode cluster = Json.object().put("server", "https://gateway.test/edges/a");

        JsonNode export = HubKubeconfig.forServer(Optional.of(file), Optional.empty(), Map.of(), "a", cluster);

        assertThat(export.at("/clusters/0/cluster")).isEqualTo(cluster.put("proxy-url", "http://127.0.0.1:1"));
        assertThat(export.at("/users/0/user")).isEqualTo(Fixtures.yaml("""
                {client-key: '%1$s/keys/a.key', as: ann,
                 exec: {command: '%1$s/bin/login', args: ['7'], provideClusterInfo: true}}""".formatted(folder)));
        assertThat(export.at("/contexts/0")).isEqualTo(Fixtures.yaml("{name: a, context: {cluster: a, user: a}}"));
    }
}
