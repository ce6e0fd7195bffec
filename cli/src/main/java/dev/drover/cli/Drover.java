package dev.drover.cli;

import dev.drover.cli.command.AgentCommand;
import dev.drover.cli.command.CompletionCommand;
import dev.drover.cli.command.DemoCommand;
import dev.drover.cli.command.EdgeCommand;
import dev.drover.cli.command.ExplainCommand;
import dev.drover.cli.command.GetCommand;
import dev.drover.cli.command.InstallCommand;
import dev.drover.cli.command.JoinCommand;
import dev.drover.cli.command.KubeconfigCommand;
import dev.drover.cli.command.LogsCommand;
import dev.drover.cli.command.PlanCommand;
import dev.drover.cli.command.ReleaseCommand;
import dev.drover.cli.command.RolloutCommand;
import dev.drover.cli.command.RunCommand;
import dev.drover.cli.command.SandboxCommand;
import dev.drover.cli.command.StatusCommand;
import dev.drover.cli.command.UnjoinCommand;
import dev.drover.cli.command.WaitCommand;
import dev.drover.cli.hub.HubOptions;
import dev.drover.cli.terminal.CliEnvironment;
import dev.drover.cli.terminal.LauncherInfo;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of the {@code drover} CLI, and its root picocli command. */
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
            GetCommand.class,
            LogsCommand.class,
            KubeconfigCommand.class,
            WaitCommand.class,
            RolloutCommand.class,
            EdgeCommand.Cordon.class,
            EdgeCommand.Uncordon.class,
            EdgeCommand.Drain.class,
            UnjoinCommand.class,
            ReleaseCommand.class,
            CompletionCommand.class
        })
public final class Drover {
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

    private Drover() {}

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
        CliEnvironment environment = new CliEnvironment(env);
        CliErrorHandler errors = new CliErrorHandler(environment);
        CommandLine line = new CommandLine(new Drover())
                .setDefaultValueProvider(environment)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setParameterExceptionHandler(errors)
                .setExecutionExceptionHandler(errors);
        line.getCommandSpec().version("drover " + LauncherInfo.version());
        return line;
    }
}
