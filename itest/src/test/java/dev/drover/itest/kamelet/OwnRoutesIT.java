package dev.drover.itest.kamelet;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.drover.core.Json;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PushOnly;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.UnpackedArchive;
import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the kamelets in users' routes inside {@code drover run}, which the archive's launcher starts. */
@PushOnly("a user's route cannot reach a pull edge")
class OwnRoutesIT extends FleetTestBase {
    private static final Path WEBHOOK = ChildProcess.PROJECT.resolve("config/examples/webhook");

    /** These variables are named like the kamelets' parameters, but are meant for something else. */
    private static final Map<String, String> UNRELATED_VARIABLES =
            Map.of("OWNER", "root", "EDGE", "x", "KINDS", "Pod", "STATUS", "false", "KEYS", "true", "TIMEOUT", "x");

    @TempDir
    Path folder;

    /** Replaces the fleet's Drover and uses its port, so that each process takes the Lease from the other at once. */
    private ChildProcess runWith(Path routes, Map<String, String> variables) throws IOException {
        Map<String, String> env = new HashMap<>(variables);
        env.putAll(Map.of("PATH", System.getenv("PATH"), "JAVA_HOME", System.getProperty("java.home")));
        env.putAll(Map.of("DROVER_BRAKE_OBJECTS", "off", "DROVER_BRAKE_EDGES", "off"));
        UnpackedArchive archive = UnpackedArchive.unpackUnder(Files.createTempDirectory(folder, ""));
        env.put("DROVER_HTTP_PORT", drover.address().replaceFirst(".*:", ""));
        drover.kill();
        ChildProcess child = new ChildProcess(
                Stream.of(archive.launcher(), "run", "--kubeconfig", hub.kubeconfig(), "--routes", routes), env);
        // The class archive is written in the background, and would outlast the folder.
        archive.awaitClassArchive();
        return child;
    }

    @Test
    void theWebhookExamplePostsAProblemAndItsRecoveryOnceEachThoughAPostFails() throws IOException {
        List<JsonNode> posts = new CopyOnWriteArrayList<>();
        AtomicInteger refusals = new AtomicInteger(2);
        HttpServer server = HttpServer.create(new InetSocketAddress(Ports.LOOPBACK, 0), 0);
        server.createContext("/hook", request -> {
            JsonNode post = Json.parse(new String(request.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            boolean isOurs = post.path("object").asText().contains(ns);
            boolean isTaken = "token=s3cret".equals(request.getRequestURI().getQuery())
                    && "application/json".equals(request.getRequestHeaders().getFirst("Content-Type"))
                    && (!isOurs || refusals.getAndDecrement() <= 0);
            if (isOurs && isTaken) {
                posts.add(post);
            }
            request.sendResponseHeaders(isTaken ? 204 : 503, -1);
            request.close();
        });
        server.start();
        Map<String, String> env = new HashMap<>(Map.of(
                "DROVER_LIB", WEBHOOK.resolve("target/lib").toString(),
                "WEBHOOK_URL",
                        "http://%s:%d/hook?token=s3cret"
                                .formatted(Ports.LOOPBACK, server.getAddress().getPort()),
                "WEBHOOK_AFTER", "1s"));
        env.putAll(UNRELATED_VARIABLES);
        edge1.apply(namespace, Manifests.EMPTY);
        edge1.apply(settings, RED);
        hub.apply(settings, RED);
        try (ChildProcess run = runWith(WEBHOOK.resolve("routes"), env)) {
            propagate(EVERY_EDGE);
            String message = awaitProblem(edge1, settings, "Conflict");
            String post = "{type: %s, cluster: edge-1, object: %s, reason: Conflict, message: '%s', policies: [%s]}";
            JsonNode problem = TestCluster.yaml(post.formatted("Problem", settings, message, ns));
            eventually(() -> assertThat(posts).as(run.output()).containsExactly(problem));

            hub.patch(policy, "spec: {onConflict: Adopt}");
            JsonNode recovery = TestCluster.yaml(post.formatted("Recovery", settings, message, ns));
            eventually(() -> assertThat(posts).containsExactly(problem, recovery));
            assertThat(run.output()).contains("the webhook answered 503").doesNotContain("s3cret");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void routesSendAndFollowBesideThePipeline() throws IOException {
        emptyEdgesLater();
        ObjectRef beside = settings.named("beside");
        hub.apply(beside, RED);
        hub.apply(new ObjectRef("v1", "Secret", ns, "login"), "data: {password: aHVudGVyMg==}");
        hub.apply(web, Manifests.deployment(2, "web:1"));
        try (ChildProcess run =
                runWith(ChildProcess.PROJECT.resolve("itest/src/test/resources/guest"), UNRELATED_VARIABLES)) {
            propagate(policy, only(edge1), "{namespaces: [%s], kinds: [Deployment]}".formatted(ns));

            eventually(() -> assertThat(run.output())
                    .contains(
                            "Saw Secret " + ns + "/login (not shown)",
                            "Mine: beside on edge-2, deleted: false",
                            "Drover's: web has 2, ready: true"));
            awaitReadyOnHub(2);
            letDroverCatchUp();
            assertThat(edgesHolding(beside)).containsExactly(edge2);

            hub.delete(beside);
            eventually(() -> assertThat(run.output()).contains("Mine: beside on edge-2, deleted: true"));
            assertThat(run.output()).doesNotContain("aHVudGVyMg");
        }
    }
}
