package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.read.EdgeAccess;
import dev.drover.cli.terminal.Terminal;
import dev.drover.kube.auth.RestConfig;
import dev.drover.settings.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import picocli.CommandLine.Option;

/**
 * A subcommand that reads on the edges. It takes {@code --set} for the gateway's address and for credential commands.
 */
abstract class EdgeReadCommand extends HubCommand {
    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Set a property of `run`, such as drover.gateway.url. May be repeated.")
    private Map<String, String> properties = new LinkedHashMap<>();

    Settings settings() {
        return Settings.load(properties, env());
    }

    /** Returns the exit code of the work. */
    int withEdges(ToIntBiFunction<BlockingKubeClient, EdgeAccess> work) {
        Settings settings = settings();
        RestConfig config = RestConfig.of(options.config());
        try (BlockingKubeClient hub = options.connect(config)) {
            return work.applyAsInt(hub, EdgeAccess.choose(hub, config, settings, Terminal.ofErrors(command)::line));
        }
    }
}
