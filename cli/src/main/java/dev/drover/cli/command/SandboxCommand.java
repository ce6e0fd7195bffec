package dev.drover.cli.command;

import dev.drover.cli.output.OverviewTables;
import dev.drover.cli.terminal.LauncherInfo;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import dev.drover.sandbox.BackgroundSandbox;
import dev.drover.sandbox.BackgroundSandbox.RunningCluster;
import dev.drover.sandbox.BackgroundSandbox.RunningSandbox;
import dev.drover.sandbox.ClusterVersions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code drover sandbox}: starts and stops local API servers that serve as a hub and edges. */
@Command(
        name = "sandbox",
        description = "Start or end a local hub and edges.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {SandboxCommand.Up.class, SandboxCommand.Down.class})
public final class SandboxCommand {
    @Command(name = "up", description = "Start a hub and edges on loopback, and leave them running.")
    static final class Up extends BaseCommand implements Runnable {
        @Mixin
        private SandboxOptions options;

        @Mixin
        private SandboxOptions.Versions kubernetes;

        @Option(names = "--edges", paramLabel = "N", description = "How many edges. Default: 2.")
        private int edges = 2;

        @Override
        public void run() {
            Terminal terminal = terminal();
            BackgroundSandbox sandbox = options.sandbox();
            ClusterVersions versions = kubernetes.versions();
            Optional<RunningSandbox> earlier = sandbox.running();
            if (earlier.isEmpty()) {
                SandboxOptions.runOrTearDown(
                        sandbox, () -> describe(sandbox.up(edges, versions, terminal::line), terminal));
                return;
            }
            int running = earlier.get().edges().size();
            if (running != edges && wasTyped("--edges")) {
                throw alreadyUp("--edges " + running);
            }
            versions.requireClusters(running);
            for (RunningCluster cluster : clusters(earlier.get())) {
                String chosen = versions.chosenFor(cluster.name()).orElse(cluster.version());
                if (!chosen.equals(cluster.version())) {
                    throw alreadyUp("Kubernetes " + cluster.version() + " on " + cluster.name());
                }
            }
            terminal.line("The sandbox is already up");
            describe(earlier.get(), terminal);
        }

        private DroverException alreadyUp(String difference) {
            return new DroverException("the sandbox is already up, with " + difference + "; end it first with `"
                    + options.downCommand() + "`");
        }

        private static List<RunningCluster> clusters(RunningSandbox fleet) {
            return Stream.concat(Stream.of(fleet.hub()), fleet.edges().stream()).toList();
        }

        private void describe(RunningSandbox fleet, Terminal terminal) {
            terminal.blank();
            List<List<String>> rows = OverviewTables.table("CLUSTER", "KUBECONFIG");
            for (RunningCluster cluster : clusters(fleet)) {
                rows.add(List.of(cluster.name(), cluster.kubeconfig().toString()));
            }
            terminal.table(rows);
            terminal.blank();
            terminal.line("Next:");
            Terminal lines = terminal.indented();
            LauncherInfo drover = LauncherInfo.current();
            lines.line("export KUBECONFIG=" + Terminal.quoted(fleet.hub().kubeconfig()));
            lines.line(drover.line("install"));
            for (RunningCluster edge : fleet.edges()) {
                lines.line(drover.line("join " + edge.name()) + " --label region=eu --edge-kubeconfig "
                        + Terminal.quoted(edge.kubeconfig()));
            }
            lines.line(Terminal.quoted(fleet.kubectl()) + " apply -f " + drover.example("shop.yaml"));
            BackgroundSandbox sandbox = options.sandbox();
            sandbox.gateway()
                    .ifPresent(gateway -> lines.line(". " + Terminal.quoted(sandbox.gatewayScript())
                            + "   # a gateway for agents, at " + gateway.url()));
            lines.line(drover.line("run"));
            terminal.line("To end it:");
            lines.line(options.downCommand());
        }
    }

    @Command(name = "down", description = "End what `sandbox up` or `demo --keep` started, and remove its files.")
    static final class Down extends BaseCommand implements Runnable {
        @Mixin
        private SandboxOptions options;

        @Override
        public void run() {
            terminal().line(options.sandbox().down() ? "The sandbox is down" : "No sandbox is in " + options.folder());
        }
    }
}
