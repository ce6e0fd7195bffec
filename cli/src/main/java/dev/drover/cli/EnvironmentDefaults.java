package dev.drover.cli;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Lets a variable stand in for a flag: DROVER_HTTP_PORT for --http-port. An empty one counts as unset. */
record EnvironmentDefaults(Map<String, String> env) implements IDefaultValueProvider {
    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
        return variable(argument).map(env::get).orElse(null);
    }

    /** The name of the variable that is set for this argument. */
    Optional<String> variable(ArgSpec argument) {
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
