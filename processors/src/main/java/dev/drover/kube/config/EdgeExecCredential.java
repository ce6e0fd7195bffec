package dev.drover.kube.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.kube.auth.RefreshingToken;
import dev.drover.kube.auth.RestConfig;
import io.fabric8.kubernetes.client.Config;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Runs a {@link CredentialCommand} as the exec credential plugin of one edge. Nothing from the edge's Secret reaches
 * the command's arguments or environment.
 *
 * @param labels returns the EdgeCluster's labels at the time that the command runs
 */
public record EdgeExecCredential(CredentialCommand command, String edge, Supplier<Map<String, String>> labels) {
    private static final String API = "client.authentication.k8s.io/v1";
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final Duration DEFAULT_LIFETIME = Duration.ofHours(1);

    /** The source of tokens for a client with these settings. */
    public RefreshingToken.Source tokensFor(Config config) {
        if (!RestConfig.of(config).server().isEncrypted()) {
            throw new DroverException("the token of " + command + " is not sent over plain HTTP; use an https server");
        }
        String input = destination(config);
        if (input.getBytes(StandardCharsets.UTF_8).length > ExecPlugin.MAX_INPUT) {
            throw new DroverException("the edge's kubeconfig has a server or proxy-url that is too long; correct it");
        }
        ExecPlugin plugin =
                new ExecPlugin(command + " for " + edge, LIMIT, "run it by hand to see why", ExecPlugin.INSTALL_HINT);
        return new RefreshingToken.Source(
                plugin.displayName(), () -> plugin.credential(plugin.run(process(), input)), DEFAULT_LIFETIME);
    }

    /** Tells the command where its token will be sent, so that it can refuse a server that it does not know. */
    private static String destination(Config config) {
        ObjectNode request = ExecPlugin.request(API);
        ObjectNode cluster = request.withObjectProperty("spec").putObject("cluster");
        cluster.put("server", config.getMasterUrl().replaceAll("/+$", ""));
        Optional.ofNullable(config.getHttpsProxy()).ifPresent(proxy -> cluster.put("proxy-url", proxy));
        return request + "\n";
    }

    private ProcessBuilder process() {
        ProcessBuilder builder =
                new ProcessBuilder(command.wordsFor(edge, labels.get())).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("DROVER_EDGE", edge);
        builder.environment()
                .put(ExecPlugin.INFO_VARIABLE, ExecPlugin.request(API).toString());
        return builder;
    }
}
