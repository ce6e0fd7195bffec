package dev.drover.cli.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.cli.ScriptedHub;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.kube.config.HubKubeconfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EdgeObjectReaderTest {
    /** Reads gadgets from an edge whose only API group has no resource, and has this freshness in its discovery. */
    private static boolean readGadgets(String freshness, Optional<String> groupOnHub, Path folder) throws IOException {
        Optional<ApiResource> onHub = groupOnHub.map(group ->
                new ApiResource(new Kind(group, "Gadget"), "gadgets", List.of(), true, List.of("v1"), Set.of(), false));
        EdgeObjectReader reader = new EdgeObjectReader(
                new ObjectQuery("gadgets", "", "shop", "", ""),
                onHub,
                EdgeObjectReader.Form.OBJECTS,
                Duration.ofSeconds(30));
        try (ScriptedHub edge = new ScriptedHub();
                KubeClientFactory clients = new KubeClientFactory()) {
            edge.answer("/api", 200, "{'kind': 'APIGroupDiscoveryList'}");
            edge.answer("/apis", 200, """
                    {'kind': 'APIGroupDiscoveryList',
                     'items': [{'metadata': {'name': 'a.io'}, 'versions': [{'version': 'v1', 'freshness': '%s'}]}]}
                    """.formatted(freshness));
            Path kubeconfig = edge.kubeconfig(folder.resolve("kubeconfig"));
            KubeClient server =
                    clients.connect(HubKubeconfig.load(Optional.of(kubeconfig), Optional.empty(), Map.of()));
            return reader.read(server, (resource, page) -> {});
        }
    }

    @Test
    void anEdgeLacksAKindOnlyIfNoUnavailableGroupCouldHaveIt(@TempDir Path folder) throws IOException {
        assertThat(readGadgets("Current", Optional.empty(), folder)).isFalse();
        assertThat(readGadgets("Stale", Optional.of("b.io"), folder)).isFalse();
        for (Optional<String> groupOnHub : List.of(Optional.of("a.io"), Optional.<String>empty())) {
            assertThatThrownBy(() -> readGadgets("Stale", groupOnHub, folder))
                    .hasMessageContaining("a.io are unavailable");
        }
    }
}
