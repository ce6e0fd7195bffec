package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.hub.TimeoutOption;
import dev.drover.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A subcommand that changes the EdgeCluster that its one argument names. Cordon, uncordon and drain are here. */
public abstract class EdgeCommand extends HubCommand implements Runnable {
    @Parameters(paramLabel = "NAME", description = "The edge.")
    String name;

    /** Throws if the subcommand's own flags are wrong. It runs before the kubeconfig is read. */
    void checkFlags() {}

    abstract void change(EdgeClusterClient edge, Terminal terminal);

    @Override
    public void run() {
        NameValidator.requireEdge(name);
        checkFlags();
        try (BlockingKubeClient hub = options.connect()) {
            change(new EdgeClusterClient(hub, name), terminal());
        }
    }

    /** {@code drover cordon}: sets {@code spec.unschedulable} on an EdgeCluster. */
    @Command(
            name = "cordon",
            description = "Keep policies from newly choosing an edge. What it has stays, and is kept current.")
    public static final class Cordon extends EdgeCommand {
        @Override
        void change(EdgeClusterClient edge, Terminal terminal) {
            edge.cordon();
            terminal.line(name + " cordoned");
        }
    }

    /** {@code drover uncordon}: clears an EdgeCluster's cordon, drain and unjoin request. */
    @Command(name = "uncordon", description = "Let policies choose an edge again. This also ends a drain or an unjoin.")
    public static final class Uncordon extends EdgeCommand {
        @Override
        void change(EdgeClusterClient edge, Terminal terminal) {
            edge.uncordon();
            terminal.line(name + " uncordoned");
        }
    }

    /** {@code drover drain}: sets {@code spec.drain} on an EdgeCluster, and can wait for the Drained condition. */
    @Command(name = "drain", description = "Withdraw every copy from an edge, until it is uncordoned.")
    public static final class Drain extends EdgeCommand {
        @Option(names = "--wait", description = "Return only when the edge holds no copy.")
        private boolean wait;

        @Mixin
        private TimeoutOption timeout;

        @Override
        void change(EdgeClusterClient edge, Terminal terminal) {
            edge.drain();
            terminal.line(name + " is draining");
            if (wait) {
                edge.awaitDrained(timeout.limit);
                terminal.line(name + " is drained");
            }
        }
    }
}
