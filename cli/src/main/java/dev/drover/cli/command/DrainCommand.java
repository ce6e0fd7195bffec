package dev.drover.cli.command;

import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.TimeoutOption;
import dev.drover.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code drover drain}: sets {@code spec.drain} on an EdgeCluster, and can wait for the Drained condition. */
@Command(name = "drain", description = "Withdraw every copy from an edge, until it is uncordoned.")
public final class DrainCommand extends EdgeCommand {
    @Option(names = "--wait", description = "Return only when the edge holds no copy.")
    boolean wait;

    @Mixin
    TimeoutOption timeout;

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
