package dev.drover.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.DroverException;
import io.fabric8.kubernetes.client.Config;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The credential plugin of the hub's kubeconfig. */
final class KubeconfigPlugin {
    /** Long enough for a person to sign in with a browser. */
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private final Kubeconfig source;
    private final Kubeconfig.Entry exec;
    private final Map<String, String> env;
    private final ExecPlugin plugin;

    KubeconfigPlugin(Kubeconfig source, Map<String, String> env) {
        this.source = source;
        this.exec = new Kubeconfig.Entry(
                source.user().fields().path("exec"), source.user().file());
        this.env = Map.copyOf(env);
        this.plugin = new ExecPlugin(
                "the exec plugin \"" + exec.text("command") + "\" of " + source.subject(),
                LIMIT,
                "check that kubectl works with it");
    }

    void authenticate(Config config) {
        JsonNode status = run();
        if (status.has("clientKeyData")) {
            KubeconfigSettings.useCertificate(
                    config,
                    status.path("clientCertificateData").asText().getBytes(StandardCharsets.UTF_8),
                    status.path("clientKeyData").asText().getBytes(StandardCharsets.UTF_8),
                    plugin.subject());
        }
        if (status.has("token") || !status.has("clientKeyData")) {
            config.setOauthTokenProvider(
                    KubeconfigToken.startingWith(plugin.lease(status), plugin.subject(), () -> plugin.lease(run())));
        }
    }

    private JsonNode run() {
        try {
            return plugin.run(command(), "");
        } catch (IllegalArgumentException e) {
            throw new DroverException(plugin.subject() + " has an env entry that no process can have; correct it");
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
        ObjectNode request = ExecPlugin.request(exec.text("apiVersion"));
        if (Boolean.parseBoolean(exec.text("provideClusterInfo"))) {
            ObjectNode cluster = source.inlined().cluster().fields().deepCopy();
            request.withObjectProperty("spec")
                    .set(
                            "cluster",
                            cluster.retain("server", "tls-server-name", "certificate-authority-data", "proxy-url"));
        }
        builder.environment().put(ExecPlugin.INFO, request.toString());
        return builder;
    }
}
