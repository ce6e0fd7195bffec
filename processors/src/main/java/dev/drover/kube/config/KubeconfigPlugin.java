package dev.drover.kube.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.kube.auth.RefreshingToken;
import io.fabric8.kubernetes.client.Config;
import java.io.Console;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Runs the {@code exec} credential plugin that the hub's kubeconfig names, as kubectl would. */
final class KubeconfigPlugin {
    /** Long enough for a person to sign in with a browser. */
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private static final String CLUSTER_EXTENSION = "client.authentication.k8s.io/exec";

    private final Kubeconfig source;
    private final Kubeconfig.Entry exec;
    private final Map<String, String> env;
    private final ExecPlugin plugin;

    KubeconfigPlugin(Kubeconfig source, Map<String, String> env) {
        this.source = source;
        this.exec = source.user().child("exec");
        this.env = Map.copyOf(env);
        String displayName = "the exec plugin \"" + exec.text("command") + "\" of " + source.displayName();
        String hint = exec.has("installHint") ? MessageText.oneLine(exec.text("installHint")) : ExecPlugin.INSTALL_HINT;
        this.plugin = new ExecPlugin(displayName, LIMIT, "check that kubectl works with it", hint);
    }

    void authenticate(Config config) {
        Supplier<RefreshingToken.Credential> fetch = () -> plugin.credential(run());
        config.setOauthTokenProvider(RefreshingToken.startingWith(fetch.get(), plugin.displayName(), fetch));
    }

    private JsonNode run() {
        try {
            return plugin.run(command(), "");
        } catch (IllegalArgumentException e) {
            throw new DroverException(plugin.displayName() + " has an env entry that no process can have; correct it");
        }
    }

    private ProcessBuilder command() {
        List<String> arguments = new ArrayList<>();
        // A bare name is looked up on the PATH; any other relative path starts at the kubeconfig.
        arguments.add(exec.text("command").contains("/") ? exec.path("command").toString() : exec.text("command"));
        exec.fields().path("args").forEach(argument -> arguments.add(argument.asText()));
        ProcessBuilder builder = new ProcessBuilder(arguments).redirectError(ProcessBuilder.Redirect.INHERIT);
        Map<String, String> environment = builder.environment();
        environment.putAll(env);
        for (JsonNode variable : exec.fields().path("env")) {
            environment.put(
                    variable.path("name").asText(), variable.path("value").asText());
        }
        ObjectNode request = ExecPlugin.request(exec.text("apiVersion"));
        if (isInteractive()) {
            request.withObjectProperty("spec").put("interactive", true);
            builder.redirectInput(ProcessBuilder.Redirect.INHERIT);
        }
        if (exec.isTrue("provideClusterInfo")) {
            request.withObjectProperty("spec").set("cluster", clusterInfo());
        }
        environment.put(ExecPlugin.INFO_VARIABLE, request.toString());
        return builder;
    }

    private ObjectNode clusterInfo() {
        Kubeconfig.Entry cluster = source.inlined().cluster();
        ObjectNode info = cluster.connectionFields();
        for (JsonNode named : cluster.fields().path("extensions")) {
            if (named.path("name").asText().equals(CLUSTER_EXTENSION)) {
                info.set("config", named.get("extension"));
            }
        }
        return info;
    }

    /** Whether the plugin may read the terminal, to ask for a password or a one-time code. */
    private boolean isInteractive() {
        String mode = exec.text("interactiveMode");
        if (mode.equals("Always") && !hasTerminal()) {
            throw new DroverException(
                    plugin.displayName() + " has interactiveMode: Always, and there is no terminal; run Drover in one");
        }
        return !mode.equals("Never") && hasTerminal();
    }

    /** From Java 22 on, a Console can exist without a terminal, and {@code isTerminal} tells the two apart. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean hasTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException olderJava) {
            return true;
        }
    }
}
