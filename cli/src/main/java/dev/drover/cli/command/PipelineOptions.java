package dev.drover.cli.command;

import dev.drover.app.PreviewApplication;
import dev.drover.app.UserRouteReader;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.GatewayPreviewClient;
import dev.drover.cli.hub.HubOptions;
import dev.drover.cli.install.HubInstaller;
import dev.drover.cli.terminal.CliEnvironment;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.auth.RestConfig;
import dev.drover.settings.Settings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code --set} and {@code --routes} flags, for {@code run} and for the commands that preview its work. */
final class PipelineOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Set a property of `run`. May be repeated.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(names = "--routes", paramLabel = "DIR", description = "Also load the YAML routes in this folder.")
    private @Nullable Path routes;

    List<UserRouteReader.Source> userRoutes() {
        return routes == null ? List.of() : UserRouteReader.read(routes);
    }

    /** Runs a command against a pipeline that writes nothing. A failed hub request is reported with its remedy. */
    void dryRun(HubOptions options, BiConsumer<BlockingKubeClient, PreviewApplication> work) {
        dryRun(options, hub -> false, work);
    }

    /** The same, unless {@code answersForTeam} has answered, as it does for an account that cannot read the fleet. */
    void dryRun(
            HubOptions options,
            Predicate<BlockingKubeClient> answersForTeam,
            BiConsumer<BlockingKubeClient, PreviewApplication> work) {
        Settings settings = Settings.load(properties, CliEnvironment.variables(command));
        List<UserRouteReader.Source> userRoutes = userRoutes();
        RestConfig config = RestConfig.of(options.config());
        try (BlockingKubeClient hub = options.connect(config)) {
            try {
                if (answersForTeam.test(hub)) {
                    return;
                }
                new HubInstaller(hub).requireControlKinds();
                GatewayPreviewClient gateway = new GatewayPreviewClient(hub, config, settings);
                try (PreviewApplication preview =
                        new PreviewApplication(hub.server(), settings, userRoutes, gateway.snapshots(), gateway)) {
                    work.accept(hub, preview);
                }
            } catch (RequestFailedException e) {
                throw hub.failure(e.response());
            } catch (CompletionException e) {
                throw hub.failure(e);
            }
        }
    }
}
