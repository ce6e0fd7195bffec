package dev.drover.cli.daemon;

import dev.drover.cli.terminal.CliEnvironment;
import dev.drover.settings.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** Loads the settings of {@code run} and {@code agent}. No class with a logger may be loaded before this step. */
public final class DaemonSettings {
    private DaemonSettings() {}

    /** Reads a command's settings, and switches the log to JSON if they ask for that. */
    public static Settings load(CommandSpec command, Map<String, String> properties, @Nullable Integer httpPort) {
        Map<String, String> set = new LinkedHashMap<>(properties);
        if (httpPort != null && command.commandLine().getParseResult().hasMatchedOption("--http-port")) {
            set.put("drover.http.port", httpPort.toString());
        }
        Settings settings = Settings.load(set, CliEnvironment.variables(command));
        if (settings.logsJson()) {
            JsonLog.start();
            CliEnvironment.of(command).logsJson = true;
        }
        return settings;
    }
}
