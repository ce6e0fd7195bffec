package dev.drover.cli.command;

import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.terminal.Terminal;
import picocli.CommandLine.Command;

/** {@code drover uncordon}: clears an EdgeCluster's cordon, drain and unjoin request. */
@Command(name = "uncordon", description = "Let policies choose an edge again. This also ends a drain or an unjoin.")
public final class UncordonCommand extends EdgeCommand {
    @Override
    void change(EdgeClusterClient edge, Terminal terminal) {
        edge.uncordon();
        terminal.line(name + " uncordoned");
    }
}
