package dev.drover.cli.command;

import static dev.drover.core.Ownership.SYSTEM_NAMESPACE;

import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.TimeoutOption;
import dev.drover.cli.join.AgentFiles;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.EdgeClusterSpec;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code drover unjoin}: has Drover clear an edge, and then deletes its EdgeCluster and credentials. */
@Command(name = "unjoin", description = "Take an edge out of the fleet, with its ledger, mailbox and credentials.")
public final class UnjoinCommand extends EdgeCommand {
    @Option(names = "--yes", description = "Withdraw every copy from the edge first.")
    private boolean yes;

    @Option(names = "--keep", description = "Release every copy instead, so that the objects stay. Outranks --yes.")
    private boolean keep;

    @Mixin
    private TimeoutOption timeout;

    @Override
    void checkFlags() {
        if (!yes && !keep) {
            throw usageError("give --yes to delete the copies on " + name + ", or --keep to leave them there");
        }
    }

    @Override
    void change(EdgeClusterClient edge, Terminal terminal) {
        if (edge.beginUnjoin(keep ? EdgeClusterSpec.UnjoinMode.KEEP : EdgeClusterSpec.UnjoinMode.DRAIN)) {
            terminal.line(name + (keep ? " is having its copies released" : " is draining"));
            edge.outage()
                    .ifPresent(why -> terminal.line("It is not Ready, and is waited for unless it is drained: " + why));
            edge.awaitUnjoined(timeout.limit);
            edge.outage().ifPresent(why -> terminal.line("Its ledger stays on it, in " + SYSTEM_NAMESPACE));
        }
        boolean hasAgent = edge.hasAgent();
        edge.deleteFromHub();
        terminal.line(name + " has left");
        if (hasAgent) {
            terminal.line(AgentFiles.REMOVAL);
        }
    }
}
