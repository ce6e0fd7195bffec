package dev.drover.cli;

import dev.drover.cli.command.AgentCommand;
import dev.drover.cli.command.CompletionCommand;
import dev.drover.cli.command.CordonCommand;
import dev.drover.cli.command.DemoCommand;
import dev.drover.cli.command.DrainCommand;
import dev.drover.cli.command.ExplainCommand;
import dev.drover.cli.command.InstallCommand;
import dev.drover.cli.command.JoinCommand;
import dev.drover.cli.command.PlanCommand;
import dev.drover.cli.command.ReleaseCommand;
import dev.drover.cli.command.RunCommand;
import dev.drover.cli.command.SandboxCommand;
import dev.drover.cli.command.StatusCommand;
import dev.drover.cli.command.UncordonCommand;
import dev.drover.cli.command.UnjoinCommand;
import dev.drover.cli.command.WaitCommand;
import dev.drover.cli.hub.HubOptions;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The root command. */
@Command(
        name = "drover",
        description = "Copies Kubernetes objects from one hub to many edge clusters, and brings their status back.",
        footer = {"", "New here? `drover demo` shows it all on a local fleet."},
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            SandboxCommand.class,
            InstallCommand.class,
            RunCommand.class,
            JoinCommand.class,
            AgentCommand.class,
            StatusCommand.class,
            ExplainCommand.class,
            PlanCommand.class,
            WaitCommand.class,
            CordonCommand.class,
            UncordonCommand.class,
            DrainCommand.class,
            UnjoinCommand.class,
            ReleaseCommand.class,
            CompletionCommand.class
        })
public final class Drover {
    private final Map<String, String> env;

    @Mixin
    HubOptions hub;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show Drover's version.")
    boolean version;

    /** Once this is so, the line that reports a failure is JSON too. */
    public boolean logsJson;

    private Drover(Map<String, String> env) {
        this.env = Map.copyOf(env);
    }

    public static void main(String[] args) {
        // UTF-8 in any locale, as with kubectl. The log writes to these streams too.
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8));
        System.exit(commandLine(System.getenv())
                .setOut(new PrintWriter(System.out, true, StandardCharsets.UTF_8))
                .setErr(new PrintWriter(System.err, true, StandardCharsets.UTF_8))
                .execute(args));
    }

    static CommandLine commandLine(Map<String, String> env) {
        CliErrorHandler mistakes = new CliErrorHandler(env);
        CommandLine line = new CommandLine(new Drover(env))
                .setDefaultValueProvider(new EnvironmentDefaults(env))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setParameterExceptionHandler(mistakes)
                .setExecutionExceptionHandler(mistakes);
        line.getCommandSpec().version("drover " + version());
        return line;
    }

    public static String version() {
        return Objects.requireNonNullElse(Drover.class.getPackage().getImplementationVersion(), "(not packaged)");
    }

    public static Drover of(CommandSpec command) {
        return (Drover) command.root().userObject();
    }

    /** The environment that a command was given. */
    public static Map<String, String> env(CommandSpec command) {
        return of(command).env;
    }
}
