package dev.drover.cli.terminal;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Holds the environment variables of one CLI run, and lets a variable stand in for a flag: DROVER_HTTP_PORT for
 * --http-port. An empty variable counts as unset. Only the command's own thread uses it.
 */
public final class CliEnvironment implements IDefaultValueProvider {
    private final Map<String, String> env;

    /** Set once the log is JSON, so that the line that reports a failure is JSON too. */
    public boolean logsJson;

    public CliEnvironment(Map<String, String> env) {
        this.env = Map.copyOf(env);
    }

    public static CliEnvironment of(CommandSpec command) {
        return (CliEnvironment) command.root().defaultValueProvider();
    }

    public static Map<String, String> variables(CommandSpec command) {
        return of(command).env;
    }

    public Map<String, String> variables() {
        return env;
    }

    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
        return variable(argument).map(env::get).orElse(null);
    }

    /** The name of the variable that is set for this argument. */
    public Optional<String> variable(ArgSpec argument) {
        if (!(argument instanceof OptionSpec option)
                || option.isMultiValue()
                || option.usageHelp()
                || option.versionHelp()) {
            return Optional.empty();
        }
        String word = option.longestName().replaceFirst("^-+", "").replace('-', '_');
        return Optional.of("DROVER_" + word.toUpperCase(Locale.ROOT))
                .filter(name -> !env.getOrDefault(name, "").isEmpty());
    }
}
