package dev.drover.cli.command;

import dev.drover.app.UserRouteReader;
import dev.drover.cli.daemon.DaemonRuntime;
import dev.drover.cli.daemon.DaemonSettings;
import dev.drover.cli.daemon.LeaderLoop;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.install.HubInstaller;
import dev.drover.kube.leader.LeaseIdentity;
import dev.drover.settings.GatewaySettings;
import dev.drover.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code drover run}: runs the hub's controller under leader election, until the process is stopped. */
@Command(name = "run", description = "Run the pipeline until it is stopped.")
public final class RunCommand extends HubCommand implements Runnable {
    @Option(
            names = "--http-port",
            paramLabel = "N",
            description = "The port of the fleet page, /healthz, /readyz and /metrics. Default: 8080.")
    private @Nullable Integer httpPort;

    @Option(
            names = "--gateway-port",
            paramLabel = "N",
            description = "The TLS port that agents dial; see the properties drover.gateway.*. Default: no gateway.")
    private @Nullable Integer gatewayPort;

    @Mixin
    private PipelineOptions pipeline;

    @Option(names = "--observe", description = "Change no edge, and report as Held what would be done.")
    private boolean observe;

    @Override
    public void run() {
        Map<String, String> set = new LinkedHashMap<>(pipeline.properties);
        if (wasTyped("--observe")) {
            set.put("drover.observe", String.valueOf(observe));
        }
        if (wasTyped("--gateway-port")) {
            set.put(GatewaySettings.PORT, String.valueOf(gatewayPort));
        }
        Settings settings = DaemonSettings.load(command, set, httpPort);
        Optional<GatewaySettings> gateway = settings.gateway();
        if (gateway.isEmpty() && settings.gatewayUrl().isPresent()) {
            LoggerFactory.getLogger(RunCommand.class)
                    .warn("There is no gateway, although {} is set; give --gateway-port too", GatewaySettings.URL);
        }
        List<UserRouteReader.Source> userRoutes = pipeline.userRoutes();
        try (BlockingKubeClient hub = new BlockingKubeClient("the hub", options.config());
                DaemonRuntime daemon = new DaemonRuntime(hub.clients().vertx(), settings)) {
            LeaderLoop leaderLoop = new LeaderLoop(hub, settings, userRoutes, daemon);
            int port = daemon.listen(leaderLoop::notReadyReason, Optional.of(leaderLoop::pageState));
            gateway.ifPresent(daemon::openGateway);
            new HubInstaller(hub).requireControlKinds();
            leaderLoop.run(LeaseIdentity.name(settings.httpHost(), port), settings.httpHost() + ":" + port);
        }
    }
}
