package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.terminal.Terminal;
import picocli.CommandLine.Parameters;

/** A subcommand that changes the EdgeCluster that its one argument names. */
abstract class EdgeCommand extends HubCommand implements Runnable {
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
}
