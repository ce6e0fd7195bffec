package dev.drover.cli.command;

import dev.drover.cli.terminal.CliEnvironment;
import dev.drover.cli.terminal.Terminal;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Gives a picocli subcommand its terminal, its environment variables and the way to report a wrong command line. */
abstract class BaseCommand {
    @Spec
    CommandSpec command;

    Terminal terminal() {
        return Terminal.of(command);
    }

    Map<String, String> env() {
        return CliEnvironment.variables(command);
    }

    /** Whether the flag is on the command line, and does not just have a value from an environment variable. */
    boolean wasTyped(String flag) {
        return command.commandLine().getParseResult().hasMatchedOption(flag);
    }

    ParameterException usageError(String cause) {
        return new ParameterException(command.commandLine(), cause);
    }
}
