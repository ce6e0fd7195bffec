package dev.drover.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.cli.CommandResult;
import dev.drover.cli.ScriptedHub;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentCommandTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            agent                                         | 2 | give the edge's NAME
            agent Shop_1                                  | 1 | cannot name an edge
            agent a --set drover.observe=true             | 1 | an agent has no property 'drover.observe'
            agent a --set drover.edge.concurrency=0       | 1 | from 1 to 256
            agent a                                       | 1 | no kubeconfig for the edge
            agent a --edge-kubeconfig /no/such/kubeconfig | 1 | /no/such/kubeconfig
            """)
    void aMistakeIsNamedBeforeAnythingIsDialled(String words, int code, String cause, @TempDir Path folder)
            throws IOException {
        try (ScriptedHub hub = new ScriptedHub()) {
            // KUBECONFIG is the hub's, and must never be taken for the edge's.
            Map<String, String> env =
                    Map.of("KUBECONFIG", hub.kubeconfig(folder.resolve("hub")).toString());
            CommandResult.of(env, words.split(" ")).assertFails(code, cause);
            assertThat(hub.requests).isEmpty();
        }
    }
}
