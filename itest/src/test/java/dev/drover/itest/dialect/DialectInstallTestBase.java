package dev.drover.itest.dialect;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.itest.support.AccessReviews;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.pod.ChartRelease;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Is the base of tests of what {@code install --dialect} puts on a hub, with only the rights of the chart's hook. Each
 * test class has a hub of its own, since a new dialect would restart the shared fleet's pipeline.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DialectInstallTestBase {
    private static final String INSTALLER = "system:serviceaccount:home:drover-install";

    private final KubeClientFactory clients = new KubeClientFactory();
    private final Sandbox sandbox = Sandbox.start(0);
    final TestCluster hub = new TestCluster(sandbox.hub(), sandbox.kubectl(), clients);
    Path folder;
    String firstOutput;
    private Path installer;

    abstract String dialect();

    @BeforeAll
    void installAsTheChartDoes(@TempDir Path temporary) throws IOException {
        folder = temporary;
        for (JsonNode object :
                ChartRelease.objects(ChartRelease.template("--namespace=home", "--set=dialects={" + dialect() + "}")
                        .orFail())) {
            String kind = object.path("kind").asText();
            if (kind.startsWith("ClusterRole")) {
                String name = object.at("/metadata/name").asText();
                hub.apply(new ObjectRef("rbac.authorization.k8s.io/v1", kind, "", name), Json.write(object));
            }
        }
        eventually(() -> assertThat(new AccessReviews(hub, INSTALLER)
                        .allow("{verb: patch, resource: namespaces, name: drover-system}"))
                .isTrue());
        JsonNode kubeconfig = TestCluster.yaml(Files.readString(hub.kubeconfig()));
        kubeconfig.withObject("/users/0/user").put("as", INSTALLER);
        installer = Files.writeString(folder.resolve("installer"), Json.write(kubeconfig));
        firstOutput = install("--dialect=" + dialect());
    }

    @AfterAll
    void stop() {
        clients.close();
        sandbox.close();
    }

    String install(String... flags) {
        List<Object> arguments = new ArrayList<>(List.of("install", "--kubeconfig", installer));
        arguments.addAll(List.of(flags));
        return ChildProcess.drover(arguments, Map.of()).awaitExit().orFail();
    }
}
