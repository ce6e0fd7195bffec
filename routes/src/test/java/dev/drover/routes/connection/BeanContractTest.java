package dev.drover.routes.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.app.AgentApplication;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.pull.agent.AgentClients;
import dev.drover.routes.support.ConnectedRouteTestBase;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteLinter;
import dev.drover.settings.Settings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.junit.jupiter.api.Test;

/** Checks every bean method that the route files name against the beans that the applications really register. */
class BeanContractTest extends ConnectedRouteTestBase {
    private static void assertBeansExist(CamelContext camel, String property) {
        assertThat(Settings.load(Map.of(), Map.of()).all().getProperty(property).split(","))
                .isNotEmpty()
                .allSatisfy(location -> {
                    String yaml = Files.readString(Path.of(location.replace("classpath:drover/routes/", "")));
                    assertThat(RouteLinter.beanFaults(
                                    MemoryHub.yaml("routes:\n" + yaml), camel.getRegistry()::lookupByName))
                            .isEmpty();
                });
    }

    @Test
    void theHubHasEveryBeanMethodThatItsRoutesName() {
        assertBeansExist(context, "camel.main.routes-include-pattern");
        assertBeansExist(context, "preview.routes");
    }

    @Test
    void anAgentHasEveryBeanMethodThatItsRoutesName() {
        KubeClientFactory factory = new KubeClientFactory();
        AgentClients clients = new AgentClients(
                "a", "test", factory, hub.connect(factory), edge.connect(factory), Optional.empty(), true);
        try (factory;
                AgentApplication agent = new AgentApplication(
                        clients, Optional.empty(), Settings.load(Map.of(), Map.of()), new SimpleMeterRegistry())) {
            assertBeansExist(agent.camelContext(), "agent.routes");
        }
    }
}
