package dev.drover.kube.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** Kubeconfigs for tests. Nothing dials their addresses, and their keys were made for these tests and open nothing. */
public final class KubeconfigSamples {
    public static final String SERVER = "server: 'https://127.0.0.1:6443'";
    public static final String TOKEN = "token: s3cret";

    private KubeconfigSamples() {}

    public static String with(String cluster, String user) {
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

    public static byte[] pem(String name) {
        try (InputStream in = KubeconfigSamples.class.getResourceAsStream("/kubeconfig/" + name)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String text(String name) {
        return new String(pem(name), StandardCharsets.US_ASCII);
    }

    public static String data(String name) {
        return Base64.getEncoder().encodeToString(pem(name));
    }
}
