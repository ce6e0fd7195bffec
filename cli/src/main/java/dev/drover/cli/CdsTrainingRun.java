package dev.drover.cli;

import dev.drover.sandbox.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * The training run for the JVM's class data sharing (CDS) archive, which shortens the CLI's start. It runs {@code
 * status} and the start of {@code run} against a {@link StubServer}, without the user's environment or a cluster.
 */
final class CdsTrainingRun {
    /** The packages whose classes only real work would load. */
    private static final List<String> PACKAGES =
            List.of("dev/drover/", "io/netty/handler/codec/http2/", "io/vertx/core/http/impl/Http2");

    private CdsTrainingRun() {}

    public static void main(String[] args) {
        try {
            train();
        } catch (IOException | RuntimeException e) {
            Runtime.getRuntime().halt(1); // Other threads would keep the JVM alive.
        }
        System.exit(0);
    }

    private static void train() throws IOException {
        Path kubeconfig = Files.createTempFile("drover-rehearsal-", ".yaml");
        try {
            StubServer hub = new StubServer();
            writeKubeconfig(kubeconfig, "https", hub.port); // The stub has no TLS, so this ends at the handshake.
            Drover.commandLine(Map.of()).execute("status", "--kubeconfig", kubeconfig.toString());
            writeKubeconfig(kubeconfig, "http", hub.port);
            String[] run = {"run", "--kubeconfig", kubeconfig.toString(), "--http-port", "0"};
            new Thread(() -> Drover.commandLine(Map.of()).execute(run)).start();
            hub.discovered.orTimeout(2, TimeUnit.MINUTES).join();
            loadPackages();
        } finally {
            Files.delete(kubeconfig);
        }
    }

    private static void writeKubeconfig(Path kubeconfig, String scheme, int port) throws IOException {
        Files.writeString(kubeconfig, """
                current-context: own
                contexts: [{name: own, context: {cluster: own, user: own}}]
                clusters: [{name: own, cluster: {server: "%s://%s:%d"}}]
                users: [{name: own, user: {token: none}}]
                """.formatted(scheme, Ports.LOOPBACK, port));
    }

    private static void loadPackages() throws IOException {
        try (JarFile jar = new JarFile(System.getProperty("java.class.path"))) {
            jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.endsWith(".class") && PACKAGES.stream().anyMatch(name::startsWith))
                    .map(name -> name.substring(0, name.lastIndexOf('.')).replace('/', '.'))
                    .forEach(name -> Class.forName(CdsTrainingRun.class.getModule(), name));
        }
    }

    /** A fake API server on loopback. It answers from one event loop until {@code run} has started its routes. */
    private static final class StubServer {
        private static final String ANYTHING = "{\"metadata\":{\"uid\":\"rehearsal\"},\"items\":[]}";

        /** Completes once the routes are running and ask for discovery. */
        private final CompletableFuture<Void> discovered = new CompletableFuture<>();

        private final int port;

        /** The last body that was written. Only the Lease is written before the first discovery. */
        private Buffer lease = Buffer.buffer();

        StubServer() {
            FileSystemOptions noFiles =
                    new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false);
            port = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setFileSystemOptions(noFiles))
                    .createHttpServer()
                    .invalidRequestHandler(request -> request.connection().close())
                    .requestHandler(request -> request.body().onSuccess(body -> answer(request, body)))
                    .listen(0, Ports.LOOPBACK)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
        }

        private void answer(HttpServerRequest request, Buffer body) {
            if (!request.method().equals(HttpMethod.GET)) {
                lease = body;
                request.response().end(body);
            } else if (request.path().contains("/leases/") && lease.length() > 0) {
                request.response().end(lease);
            } else if (request.path().contains("/namespaces/drover-system/")) {
                request.response().setStatusCode(404).end();
            } else {
                request.response().end(ANYTHING);
            }
            if (request.path().equals("/apis")) {
                discovered.complete(null);
            }
        }
    }
}
