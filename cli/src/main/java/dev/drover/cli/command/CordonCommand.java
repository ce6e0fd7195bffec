package dev.drover.cli.command;

import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.terminal.Terminal;
import picocli.CommandLine.Command;

/** {@code drover cordon}: sets {@code spec.unschedulable} on an EdgeCluster. */
@Command(
        name = "cordon",
        description = "Keep policies from newly choosing an edge. What it has stays, and is kept current.")
public final class CordonCommand extends EdgeCommand {
    @Override
    void change(EdgeClusterClient edge, Terminal terminal) {
        edge.cordon();
        terminal.line(name + " cordoned");
    }
}
