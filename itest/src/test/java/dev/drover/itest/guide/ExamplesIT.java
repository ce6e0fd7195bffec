package dev.drover.itest.guide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Tests that every file in {@code config/examples} applies, and does what its comment says. */
class ExamplesIT extends FleetTestBase {
    private static final Path EXAMPLES = ChildProcess.PROJECT.resolve("config/examples");

    @Override
    protected Object[] droverFlags() {
        return new Object[] {"--routes", EXAMPLES.resolve("routes")};
    }

    @Test
    void everyExampleAppliesAndDelivers() {
        hub.kubectl("apply", "--filename", EXAMPLES).orFail();
        hub.apply(settings, """
                metadata: {labels: {example.com/ship: everywhere}}
                data: {alert: "{{ .Value }} is high"}
                """);

        assertThat(hub.listLike(policy))
                .isNotEmpty()
                .allSatisfy(
                        each -> awaitTrue(policy.named(each.at("/metadata/name").asText()), "Ready"));
        assertThat(edgesHolding(new ObjectRef("apps/v1", "Deployment", "shop", "web")))
                .containsExactly(edge1, edge2);
        assertThat(edgesHolding(new ObjectRef("batch/v1", "CronJob", "reports", "nightly")))
                .hasSize(1);
        for (TestCluster edge : fleet.edges) {
            assertField(edge, settings, "/data", "{alert: '{{ .Value }} is high', edge: %s}".formatted(edge));
        }
        hub.kubectl("delete", "--filename", EXAMPLES, "--wait=false").orFail();
    }
}
