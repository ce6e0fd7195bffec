package dev.drover.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.DroverException;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Runs the hub kubeconfig's credential plugin. fabric8's own runner passes the arguments through a shell, mixes the
 * plugin's warnings into its answer, and logs that answer when the plugin fails.
 */
final class KubeconfigPlugin {
    /** Long enough for a person to sign in with a browser. */
    private static final int MINUTES = 2;

    private final Kubeconfig source;
    private final Kubeconfig.Entry exec;
    private final Map<String, String> env;
    private final String subject;

    KubeconfigPlugin(Kubeconfig source, Map<String, String> env) {
        this.source = source;
        this.exec = new Kubeconfig.Entry(
                source.user().fields().path("exec"), source.user().file());
        this.env = Map.copyOf(env);
        this.subject = "the exec plugin \"" + exec.text("command") + "\" of " + source.subject();
    }

    void authenticate(Config config) {
        JsonNode status = run();
        if (status.has("clientKeyData")) {
            KubeconfigSettings.useCertificate(
                    config,
                    status.path("clientCertificateData").asText().getBytes(StandardCharsets.UTF_8),
                    status.path("clientKeyData").asText().getBytes(StandardCharsets.UTF_8),
                    subject);
        }
        if (status.has("token") || !status.has("clientKeyData")) {
            config.setOauthTokenProvider(
                    new KubeconfigToken(lease(status), () -> lease(run()), InstantSource.system()));
        }
    }

    private KubeconfigToken.Lease lease(JsonNode status) {
        String token = KubeconfigSettings.token(status.path("token").asText(), subject);
        if (token.isEmpty()) {
            throw new DroverException(subject + " gave no credentials; check that kubectl works with it");
        }
        String end = status.path("expirationTimestamp").asText();
        try {
            return end.isEmpty()
                    ? KubeconfigToken.Lease.unlimited(token)
                    : new KubeconfigToken.Lease(token, OffsetDateTime.parse(end).toInstant());
        } catch (DateTimeParseException e) {
            throw new DroverException(subject + " gave an expirationTimestamp that is no time; update the plugin");
        }
    }

    private JsonNode run() {
        Process process;
        try {
            process = command().start();
        } catch (IOException | IllegalArgumentException e) {
            throw new DroverException(subject + " cannot be started; install it, or correct its path");
        }
        CompletableFuture.delayedExecutor(MINUTES, TimeUnit.MINUTES).execute(process::destroyForcibly);
        try (InputStream out = process.getInputStream()) {
            process.getOutputStream().close();
            byte[] answer = out.readNBytes(KubeconfigDocument.MAX_BYTES + 1);
            if (answer.length <= KubeconfigDocument.MAX_BYTES && process.waitFor() != 0) {
                throw new DroverException(subject + " failed with exit code " + process.exitValue()
                        + "; check that kubectl works with it");
            }
            return KubeconfigDocument.parse(answer, "the answer of " + subject).path("status");
        } catch (IOException e) {
            throw new DroverException(subject + " gave no answer; check that kubectl works with it", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DroverException(subject + " was interrupted", e);
        } finally {
            process.destroyForcibly();
        }
    }

    private ProcessBuilder command() {
        List<String> words = new ArrayList<>();
        // A bare name is looked up on the PATH; any other relative path starts at the kubeconfig.
        words.add(exec.text("command").contains("/") ? exec.path("command").toString() : exec.text("command"));
        exec.fields().path("args").forEach(word -> words.add(word.asText()));
        ProcessBuilder builder = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(env);
        for (JsonNode variable : exec.fields().path("env")) {
            builder.environment()
                    .put(variable.path("name").asText(), variable.path("value").asText());
        }
        ObjectNode request = JsonNodeFactory.instance.objectNode();
        request.put("apiVersion", exec.text("apiVersion")).put("kind", "ExecCredential");
        ObjectNode spec = request.putObject("spec").put("interactive", false);
        if (Boolean.parseBoolean(exec.text("provideClusterInfo"))) {
            ObjectNode cluster = source.inlined().cluster().fields().deepCopy();
            spec.set("cluster", cluster.retain("server", "tls-server-name", "certificate-authority-data", "proxy-url"));
        }
        builder.environment().put("KUBERNETES_EXEC_INFO", request.toString());
        return builder;
    }
}
