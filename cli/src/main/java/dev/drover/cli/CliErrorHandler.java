package dev.drover.cli;

import dev.drover.cli.daemon.JsonLog;
import dev.drover.cli.terminal.CliEnvironment;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import dev.drover.sandbox.SandboxException;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns a command's usage error or exception into one line on stderr and an exit code. */
record CliErrorHandler(CliEnvironment environment) implements IParameterExceptionHandler, IExecutionExceptionHandler {
    @Override
    public int handleParseException(ParameterException error, String[] args) {
        CommandLine command = error.getCommandLine();
        String cause = String.valueOf(error.getMessage());
        if (error instanceof UnmatchedArgumentException unmatched) {
            cause = unknown(unmatched);
        } else if (error.getArgSpec() != null && error.getValue() != null) {
            Map<String, String> env = environment.variables();
            cause += environment
                    .variable(error.getArgSpec())
                    .filter(name -> error.getValue().equals(env.get(name)))
                    .map(name -> " (from " + name + ")")
                    .orElse("");
        }
        report(command, cause + "; see `" + command.getCommandSpec().qualifiedName() + " --help`");
        return ExitCode.USAGE;
    }

    @Override
    public int handleExecutionException(Exception failure, CommandLine command, ParseResult parsed) {
        Map<String, String> env = environment.variables();
        boolean isExpected = failure instanceof DroverException || failure instanceof SandboxException;
        String cause = isExpected
                ? String.valueOf(failure.getMessage())
                : "unexpected " + failure + "; set DROVER_DEBUG=1 to see where";
        boolean showsTrace = !env.getOrDefault("DROVER_DEBUG", "").isEmpty();
        if (environment.logsJson) {
            LoggerFactory.getLogger(JsonLog.CLI_LOGGER).error(Terminal.clean(cause), showsTrace ? failure : null);
        } else {
            report(command, cause);
            if (showsTrace) {
                failure.printStackTrace(command.getErr());
            }
        }
        return ExitCode.SOFTWARE;
    }

    /** Names only the first unknown word, and no flag's value, which may be a token meant for kubectl. */
    private static String unknown(UnmatchedArgumentException error) {
        String word = error.getUnmatched().stream().findFirst().orElse("");
        if (word.startsWith("-")) {
            return "unknown flag " + word.replaceFirst("(?s)=.*", "");
        }
        if (error.getCommandLine().getSubcommands().isEmpty()) {
            return "unexpected argument '" + word + "'";
        }
        List<String> similar = error.getSuggestions();
        return "unknown command '" + word + "'" + (similar.isEmpty() ? "" : " (did you mean " + similar.get(0) + "?)");
    }

    private static void report(CommandLine command, String message) {
        command.getErr().println("drover: " + Terminal.clean(message));
        command.getErr().flush();
    }
}
