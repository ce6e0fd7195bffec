package dev.drover.cli.command;

import dev.drover.cli.terminal.LauncherInfo;
import dev.drover.cli.terminal.Terminal;
import dev.drover.sandbox.BackgroundSandbox;
import dev.drover.sandbox.BackgroundSandbox.RunningSandbox;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code drover demo}: runs {@link DemoScript} in a local sandbox, and then removes or keeps the sandbox. */
@Command(name = "demo", description = "Start a local fleet, deliver an example to it, drain an edge, and clean up.")
public final class DemoCommand extends BaseCommand implements Runnable {
    @Mixin
    private SandboxOptions options;

    @Mixin
    private SandboxOptions.Versions kubernetes;

    @Option(names = "--keep", description = "Leave the fleet and Drover running, until `drover sandbox down`.")
    private boolean keep;

    @Override
    public void run() {
        Terminal terminal = terminal();
        BackgroundSandbox sandbox = new BackgroundSandbox(folder(), env());
        Class<?> mainClass = command.root().userObject().getClass();
        SandboxOptions.runOrTearDown(sandbox, () -> {
            RunningSandbox fleet = new DemoScript(sandbox, terminal, mainClass).show(kubernetes.versions());
            terminal.blank();
            if (keep) {
                suggest(fleet, sandbox.log(DemoScript.DROVER), terminal);
            } else {
                sandbox.down();
                terminal.line("Done, and cleaned up. `" + LauncherInfo.current().line("demo --keep")
                        + "` leaves the fleet running for you to try.");
            }
        });
    }

    /** A demo that cleans up gets a folder of its own, so that it can run beside a sandbox that is in use. */
    private Path folder() {
        Path folder = options.folder();
        String own = "demo-" + ProcessHandle.current().pid();
        return keep || options.chosen().isPresent() ? folder : folder.resolveSibling(own);
    }

    private void suggest(RunningSandbox fleet, Path log, Terminal terminal) {
        Terminal lines = terminal.indented();
        LauncherInfo drover = LauncherInfo.current();
        terminal.line("The fleet and Drover are still running. Point your shell at the hub:");
        lines.line("export KUBECONFIG=" + Terminal.quoted(fleet.hub().kubeconfig()));
        if (fleet.kubectl().isAbsolute()) {
            lines.line("alias kubectl=" + Terminal.quoted(Terminal.quoted(fleet.kubectl())));
        }
        terminal.blank();
        terminal.line("Then try:");
        lines.line("kubectl get edges,propagations");
        lines.line(drover.line("uncordon " + fleet.edges().get(1).name()));
        lines.line("kubectl -n shop scale deployment web --replicas=3");
        lines.line("kubectl -n shop rollout status deployment web");
        lines.line("kubectl -n shop get pods --kubeconfig "
                + Terminal.quoted(fleet.edges().get(0).kubeconfig()));
        lines.line("kubectl -n shop set image deployment web nginx=nginx:broken");
        lines.line(drover.line("status"));
        terminal.blank();
        terminal.line("Drover logs to " + log + ". To end it all:");
        lines.line(options.downCommand());
    }
}
