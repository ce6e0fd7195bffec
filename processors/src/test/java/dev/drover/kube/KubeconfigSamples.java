package dev.drover.kube;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** Kubeconfigs for tests. Nothing dials their addresses, and their keys were made for these tests and open nothing. */
final class KubeconfigSamples {
    static final String SERVER = "server: 'https://127.0.0.1:6443'";
    static final String TOKEN = "token: s3cret";

    private KubeconfigSamples() {}

    static String with(String cluster, String user) {
        return named("one", cluster, user);
    }

    static String named(String name, String cluster, String user) {
        return """
                apiVersion: v1
                kind: Config
                current-context: %1$s
                clusters:
                - name: %1$s
                  cluster: {%2$s}
                users:
                - name: %1$s
                  user: {%3$s}
                contexts:
                - name: %1$s
                  context: {cluster: %1$s, user: %1$s}
                """.formatted(name, cluster, user);
    }

    static byte[] pem(String name) {
        try (InputStream in = KubeconfigSamples.class.getResourceAsStream("/kubeconfig/" + name)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String text(String name) {
        return new String(pem(name), StandardCharsets.US_ASCII);
    }

    static String data(String name) {
        return Base64.getEncoder().encodeToString(pem(name));
    }
}
