package dev.drover.cli;

import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Loads the classes that a short command needs, so that the launcher can have the JVM archive them. It runs
 * {@code status} against a port of its own that hangs up, and sees neither the user's environment nor a cluster.
 */
final class Rehearsal {
    private Rehearsal() {}

    @SuppressWarnings("AddressSelection") // It is an address, and no name is looked up.
    public static void main(String[] args) throws IOException {
        Path kubeconfig = Files.createTempFile("drover-rehearsal-", ".yaml");
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByName(Ports.LOOPBACK))) {
            Files.writeString(kubeconfig, """
                    current-context: own
                    contexts: [{name: own, context: {cluster: own, user: own}}]
                    clusters: [{name: own, cluster: {server: "https://%s:%d"}}]
                    users: [{name: own, user: {token: none}}]
                    """.formatted(Ports.LOOPBACK, server.getLocalPort()));
            new Thread(() -> hangUp(server)).start();
            Drover.commandLine(Map.of()).execute("status", "--kubeconfig", kubeconfig.toString());
        } finally {
            Files.delete(kubeconfig);
        }
        System.exit(0);
    }

    private static void hangUp(ServerSocket server) {
        try (server) {
            server.accept().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
