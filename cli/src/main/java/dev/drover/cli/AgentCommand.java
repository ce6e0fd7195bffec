package dev.drover.cli;

import dev.drover.agent.Agent;
import dev.drover.camel.Settings;
import dev.drover.kube.Clients;
import dev.drover.kube.HubKubeconfig;
import dev.drover.model.DroverException;
import dev.drover.model.Text;
import io.fabric8.kubernetes.client.Config;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "agent", description = "Serve one pull edge from its mailbox, until it is stopped.")
final class AgentCommand implements Runnable {
    private static final List<String> PROPERTIES =
            List.of("drover.edge.concurrency", "drover.http.host", "drover.http.port", "drover.log.format");

    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "What the hub calls the edge. Default: DROVER_NAME.")
    @Nullable
    String name;

    @Option(
            names = "--edge-kubeconfig",
            paramLabel = "FILE",
            description = "The edge's kubeconfig. Default: the pod's own cluster.")
    @Nullable
    Path kubeconfig;

    @Option(
            names = "--edge-context",
            paramLabel = "NAME",
            description = "The edge's context. Default: the current one.")
    @Nullable
    String context;

    @Option(
            names = "--http-port",
            paramLabel = "N",
            description = "The port of /healthz, /readyz and /metrics. Default: 8080.")
    @Nullable
    Integer httpPort;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Set a property of the agent. May be repeated.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Override
    public void run() {
        Map<String, String> env = Drover.env(command);
        String edge = name == null ? env.getOrDefault("DROVER_NAME", "").strip() : name;
        if (edge.isEmpty()) {
            throw new ParameterException(
                    command.commandLine(), "give the edge's NAME, as it was given to `drover join`");
        }
        Names.requireEdge(edge);
        for (String key : properties.keySet()) {
            if (!PROPERTIES.contains(key.strip().toLowerCase(Locale.ROOT))) {
                throw new DroverException("an agent has no property '" + Text.oneLine(key) + "'; use one of "
                        + String.join(", ", PROPERTIES));
            }
        }
        Settings settings = DaemonSettings.load(command, properties, httpPort);
        Config hub = options.config();
        Config own = HubKubeconfig.ofEdge(Optional.ofNullable(kubeconfig), Optional.ofNullable(context), env);
        if (own.getMasterUrl().equals(hub.getMasterUrl()) && kubeconfig == null) {
            throw new DroverException(
                    "the pod's own cluster is the edge; give the hub's credentials with --kubeconfig");
        }
        try (Clients clients = new Clients();
                Daemon daemon = new Daemon(clients.vertx(), settings)) {
            Agent.Station station =
                    new Agent.Station(edge, Drover.version(), clients, clients.connect(hub), clients.connect(own));
            AgentLife life = new AgentLife(options, settings, daemon);
            life.run(station, daemon.listen(life::obstacle, Optional.empty()));
        }
    }
}
