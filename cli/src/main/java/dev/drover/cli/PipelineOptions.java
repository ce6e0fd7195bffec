package dev.drover.cli;

import dev.drover.camel.DryPipeline;
import dev.drover.camel.Settings;
import dev.drover.camel.UserRoutes;
import dev.drover.kube.Failures;
import dev.drover.kube.RequestFailed;
import dev.drover.model.DroverException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that shape the pipeline, for {@code run} and for the commands that work out what it would do. */
final class PipelineOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Set a property of `run`. May be repeated.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(names = "--routes", paramLabel = "DIR", description = "Also load the YAML routes in this folder.")
    @Nullable
    Path routes;

    List<UserRoutes.Source> userRoutes() {
        return routes == null ? List.of() : UserRoutes.read(routes);
    }

    /** Does a command's work with a pipeline that writes nothing. A failure of the hub's comes with its remedy. */
    void dryRun(HubOptions options, BiConsumer<Connection, DryPipeline> work) {
        Settings settings = Settings.load(properties, Drover.env(command));
        List<UserRoutes.Source> userRoutes = userRoutes();
        try (Connection hub = options.connect()) {
            InstallCommand.PLURALS.forEach(hub::requireInstalled);
            try (DryPipeline pipeline = new DryPipeline(hub.server(), settings, userRoutes)) {
                work.accept(hub, pipeline);
            } catch (RequestFailed e) {
                throw hub.failure(e.reply());
            } catch (CompletionException e) {
                throw e.getCause() instanceof RequestFailed failed
                        ? hub.failure(failed.reply())
                        : new DroverException(Failures.describe(e), e);
            }
        }
    }
}
