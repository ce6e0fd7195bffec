package dev.drover.cli.hub;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.terminal.CliEnvironment;
import dev.drover.cli.terminal.Terminal;
import dev.drover.kube.config.HubKubeconfig;
import io.fabric8.kubernetes.client.Config;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** The {@code --kubeconfig} and {@code --context} flags, which may come before the subcommand or after it. */
public final class HubOptions {
    private static final String KUBECONFIG = "--kubeconfig";
    private static final String CONTEXT = "--context";

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = KUBECONFIG,
            paramLabel = "FILE",
            description = "The hub's kubeconfig. Default: found as kubectl finds it.")
    private @Nullable Path kubeconfig;

    @Option(names = CONTEXT, paramLabel = "NAME", description = "The hub's context. Default: the current one.")
    private @Nullable String context;

    /** Loads the settings for a client of the hub, without connecting. */
    public Config config() {
        return HubKubeconfig.load(file(), value(CONTEXT, context), CliEnvironment.variables(command));
    }

    /** A kubeconfig for another server, with the user of the hub's. */
    public ObjectNode kubeconfigFor(String name, ObjectNode cluster) {
        return HubKubeconfig.forServer(
                file(), value(CONTEXT, context), CliEnvironment.variables(command), name, cluster);
    }

    /** The kubeconfig, if a flag names one. */
    public Optional<Path> file() {
        return value(KUBECONFIG, kubeconfig);
    }

    public BlockingKubeClient connect() {
        return connect(config());
    }

    /** The hub's warnings go to standard error, as kubectl's do. */
    public BlockingKubeClient connect(Config config) {
        BlockingKubeClient hub = new BlockingKubeClient("the hub", config);
        hub.clients().sendWarningsTo(new Terminal(command.commandLine().getErr(), "")::line);
        return hub;
    }

    /** The nearest flag on the command line overrides the environment, from which this mixin's field may have come. */
    private <T> Optional<T> value(String flag, @Nullable T own) {
        for (CommandSpec level = command; level != null; level = level.parent()) {
            ParseResult parsed = level.commandLine().getParseResult();
            if (parsed.hasMatchedOption(flag)) {
                return Optional.of(parsed.matchedOption(flag).getValue());
            }
        }
        return Optional.ofNullable(own);
    }
}
