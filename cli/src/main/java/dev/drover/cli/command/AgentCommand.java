package dev.drover.cli.command;

import dev.drover.cli.daemon.AgentSupervisor;
import dev.drover.cli.daemon.DaemonRuntime;
import dev.drover.cli.daemon.DaemonSettings;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.terminal.LauncherInfo;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.gateway.api.GatewayDialer;
import dev.drover.gateway.client.AgentDialer;
import dev.drover.kube.config.HubKubeconfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.pull.agent.AgentClients;
import dev.drover.settings.Settings;
import io.fabric8.kubernetes.client.Config;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover agent}: serves one pull edge from the gateway or its mailbox, until the process is stopped. */
@Command(name = "agent", description = "Serve one pull edge from the gateway or its mailbox, until it is stopped.")
public final class AgentCommand extends HubCommand implements Runnable {
    private static final List<String> PROPERTIES =
            List.of("drover.edge.concurrency", "drover.http.host", "drover.http.port", "drover.log.format");

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "What the hub calls the edge. Default: DROVER_NAME.")
    private @Nullable String name;

    @Option(
            names = "--edge-kubeconfig",
            paramLabel = "FILE",
            description = "The edge's kubeconfig. Default: the pod's own cluster.")
    private @Nullable Path kubeconfig;

    @Option(
            names = "--edge-context",
            paramLabel = "NAME",
            description = "The edge's context. Default: the current one.")
    private @Nullable String context;

    @Option(
            names = "--http-port",
            paramLabel = "N",
            description = "The port of /healthz, /readyz and /metrics. Default: 8080.")
    private @Nullable Integer httpPort;

    @Option(
            names = "--no-proxy",
            description = "Let the hub read nothing on this edge: no get, no logs, no kubectl and no collect.")
    private boolean refusesReads;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Set a property of the agent. May be repeated.")
    private Map<String, String> properties = new LinkedHashMap<>();

    @Override
    public void run() {
        Map<String, String> env = env();
        String edge = name == null ? env.getOrDefault("DROVER_NAME", "").strip() : name;
        if (edge.isEmpty()) {
            throw usageError("give the edge's NAME, as it was given to `drover join`");
        }
        NameValidator.requireEdge(edge);
        for (String key : properties.keySet()) {
            if (!PROPERTIES.contains(key.strip().toLowerCase(Locale.ROOT))) {
                throw new DroverException("an agent has no property '" + MessageText.oneLine(key) + "'; use one of "
                        + String.join(", ", PROPERTIES));
            }
        }
        Settings settings = DaemonSettings.load(command, properties, httpPort);
        Config hub = options.config();
        Config edgeConfig = HubKubeconfig.ofEdge(Optional.ofNullable(kubeconfig), Optional.ofNullable(context), env);
        if (edgeConfig.getMasterUrl().equals(hub.getMasterUrl()) && kubeconfig == null) {
            throw new DroverException(
                    "the pod's own cluster is the edge; give the hub's credentials with --kubeconfig");
        }
        try (KubeClientFactory clients = new KubeClientFactory();
                DaemonRuntime daemon = new DaemonRuntime(clients.vertx(), settings)) {
            KubeClient server = clients.connect(edgeConfig);
            Optional<GatewayDialer> gateway =
                    AgentDialer.of(clients, hub, edge, server).map(dialer -> dialer);
            // picocli turns a typed switch off if its variable has already turned it on.
            boolean servesReads = !(refusesReads || wasTyped("--no-proxy"));
            AgentClients agentClients = new AgentClients(
                    edge, LauncherInfo.version(), clients, clients.connect(hub), server, gateway, servesReads);
            AgentSupervisor supervisor = new AgentSupervisor(options, settings, daemon);
            supervisor.run(agentClients, daemon.listen(supervisor::notReadyReason, Optional.empty()));
        }
    }
}
