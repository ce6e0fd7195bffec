package dev.drover.cli;

import dev.drover.camel.Settings;
import dev.drover.camel.UserRoutes;
import dev.drover.kube.Holder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "run", description = "Run the pipeline until it is stopped.")
final class RunCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Option(
            names = "--http-port",
            paramLabel = "N",
            description = "The port of the fleet page, /healthz, /readyz and /metrics. Default: 8080.")
    @Nullable
    Integer httpPort;

    @Mixin
    PipelineOptions pipeline;

    @Option(names = "--observe", description = "Change no edge, and report as Held what would be done.")
    boolean observe;

    @Override
    public void run() {
        Map<String, String> set = new LinkedHashMap<>(pipeline.properties);
        if (command.commandLine().getParseResult().hasMatchedOption("--observe")) {
            set.put("drover.observe", String.valueOf(observe));
        }
        Settings settings = DaemonSettings.load(command, set, httpPort);
        List<UserRoutes.Source> userRoutes = pipeline.userRoutes();
        try (Connection hub = new Connection("the hub", options.config());
                Daemon daemon = new Daemon(hub.clients().vertx(), settings)) {
            Candidate candidate = new Candidate(hub, settings, userRoutes, daemon);
            int port = daemon.listen(candidate::obstacle, Optional.of(candidate::outlook));
            InstallCommand.PLURALS.forEach(hub::requireInstalled);
            candidate.run(Holder.name(settings.httpHost(), port), settings.httpHost() + ":" + port);
        }
    }
}
