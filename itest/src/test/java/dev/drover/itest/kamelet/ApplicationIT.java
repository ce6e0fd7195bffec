package dev.drover.itest.kamelet;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.EdgeConnectionTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.PushOnly;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.FaultProxy;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests the kamelets in {@code config/examples/application}, which is plain camel-main on the jars that Maven resolved
 * for it.
 */
@PushOnly("a user's route cannot reach a pull edge")
@Tag("slow")
class ApplicationIT extends EdgeConnectionTestBase {
    private static final Path EXAMPLE = ChildProcess.PROJECT.resolve("config/examples/application");

    private static ChildProcess start(Map<String, String> env) {
        return new ChildProcess(
                Stream.of(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        EXAMPLE + File.pathSeparator + EXAMPLE.resolve("target/lib/*"),
                        "org.apache.camel.main.Main"),
                env);
    }

    private static void awaitLine(ChildProcess application, String line) {
        eventually(() -> assertThat(application.output()).contains(line));
    }

    @Test
    void itMirrorsObjectsBringsStatusBackAndHearsOfProblemsWhileDroverLeavesItsObjectsAlone() {
        emptyEdgesLater();
        hub.apply(settings, RED);
        try (ChildProcess application = start(Map.of(
                "DROVER_KUBECONFIG", hub.kubeconfig().toString(), "MIRROR_NAMESPACE", ns, "MIRROR_EDGE", "edge-1"))) {
            awaitLine(application, "Created ConfigMap settings");
            String uid = edge1.uid(settings);
            hub.apply(settings, "data: {colour: '🐑 {{drover.kubeconfig}} ${body}'}");
            awaitField(edge1, settings, "/data/colour", "'🐑 {{drover.kubeconfig}} ${body}'");
            hub.apply(web, Manifests.deployment(2, "web:1"));
            awaitReadyOnHub(2);

            propagate(policy, EVERY_EDGE, "{namespaces: [%s], names: [settings]}".formatted(ns));
            assertThat(awaitProblem(edge1, settings, "Conflict")).contains("a route with the owner id mirror");
            awaitLine(application, "Problem: " + settings + " on edge-1 is Conflict");
            hub.delete(policy);
            awaitLine(application, "Recovery: " + settings + " on edge-1 is Conflict");
            awaitOn(settings, edge1);

            letDroverCatchUp();
            assertThat(edge1.uid(settings)).isEqualTo(uid);
            assertThat(edgesHolding(web)).containsExactly(edge1);
            assertThat(readyOnHub()).isEqualTo(2);

            hub.apply(settings, BLUE);
            hub.delete(web);
            awaitLine(application, "Deleted Deployment web");
            awaitGone(web);
            assertField(edge1, settings, "/data/colour", "blue");
            assertThat(application.output()).doesNotContain("WARN", "ERROR");
        }
    }

    @Test
    @Tag("slow")
    void theStatusThatItBringsBackClaimsNothingWhileTheEdgeIsLost(@TempDir Path folder)
            throws IOException, GeneralSecurityException {
        emptyEdgesLater();
        hub.apply(web, Manifests.deployment(2, "web:1"));
        try (FaultProxy proxy = new FaultProxy(edge1, folder)) {
            useKubeconfig(proxy.kubeconfig());
            Map<String, String> env = Map.of(
                    "DROVER_KUBECONFIG", hub.kubeconfig().toString(), "MIRROR_NAMESPACE", ns, "MIRROR_EDGE", "edge-1");
            try (ChildProcess application = start(env)) {
                awaitLine(application, "Created Deployment web");
                awaitReadyOnHub(2);

                proxy.cut();
                awaitReadyOnHub(0);
                proxy.heal();
                awaitReadyOnHub(2);
            }

            proxy.cut();
            assertThat(readyOnHub()).isEqualTo(2);
            try (ChildProcess application = start(env)) {
                awaitLine(application, "edge-source misses changes on edge-1");
                awaitReadyOnHub(0);
                proxy.heal();
                awaitReadyOnHub(2);
            }
        }
    }

    @Test
    @Tag("slow")
    void withoutAnOwnerTheSourceNamesWhatPoliciesSendToAnEdgeThatIsLostFromTheStart(@TempDir Path folder)
            throws Exception {
        hub.apply(settings, RED);
        hub.apply(settings.named("unselected"), RED);
        propagate(policy, EVERY_EDGE, "{namespaces: [%s], names: [settings]}".formatted(ns));
        awaitTrue(policy, "Ready");
        List<String> lost = new CopyOnWriteArrayList<>();
        try (FaultProxy proxy = new FaultProxy(edge1, folder);
                CamelContext camel = new DefaultCamelContext()) {
            useKubeconfig(proxy.kubeconfig());
            proxy.cut();
            camel.getPropertiesComponent()
                    .addOverrideProperty("drover.kubeconfig", hub.kubeconfig().toString());
            RouteBuilder.addRoutes(
                    camel,
                    routes -> routes.from("kamelet:edge-source?kinds=ConfigMap")
                            .filter(routes.header("DroverUnreachable").isEqualTo(true))
                            .setBody(routes.simple(
                                    "${header.DroverNamespace}/${header.DroverName} on ${header.DroverEdge}"))
                            .process(exchange -> lost.add(exchange.getMessage().getBody(String.class))));
            camel.start();

            eventually(() -> assertThat(lost).containsExactly(ns + "/settings on edge-1"));
        }
    }

    @Test
    void withoutAKubeconfigItSaysSoAndEnds() {
        ChildProcess.Exit exit = start(Map.of()).awaitExit();

        assertThat(exit.code()).isNotZero();
        assertThat(exit.err()).contains("no kubeconfig for the hub");
    }
}
