package dev.drover.cli;

import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Loads the classes that commands need, so that the launcher can have the JVM archive them. It runs {@code status} and
 * the start of {@code run} against a {@link CdsStubServer}, and sees neither the user's environment nor a cluster.
 */
final class CdsTrainingRun {
    /** What only real work would load. */
    private static final List<String> PACKAGES =
            List.of("dev/drover/", "io/netty/handler/codec/http2/", "io/vertx/core/http/impl/Http2");

    private CdsTrainingRun() {}

    public static void main(String[] args) {
        try {
            rehearse();
        } catch (IOException | RuntimeException e) {
            Runtime.getRuntime().halt(1); // Its other threads would keep it alive.
        }
        System.exit(0);
    }

    private static void rehearse() throws IOException {
        Path kubeconfig = Files.createTempFile("drover-rehearsal-", ".yaml");
        try {
            CdsStubServer hub = new CdsStubServer();
            point(kubeconfig, "https", hub.port()); // It speaks no TLS, so this ends at the handshake.
            Drover.commandLine(Map.of()).execute("status", "--kubeconfig", kubeconfig.toString());
            point(kubeconfig, "http", hub.port());
            new Thread(() -> Drover.commandLine(Map.of())
                            .execute("run", "--kubeconfig", kubeconfig.toString(), "--http-port", "0"))
                    .start();
            hub.discovered().orTimeout(2, TimeUnit.MINUTES).join();
            loadPackages();
        } finally {
            Files.delete(kubeconfig);
        }
    }

    private static void point(Path kubeconfig, String scheme, int port) throws IOException {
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
                    .forEach(name -> Class.forName(
                            CdsTrainingRun.class.getModule(),
                            name.substring(0, name.lastIndexOf('.')).replace('/', '.')));
        }
    }
}
