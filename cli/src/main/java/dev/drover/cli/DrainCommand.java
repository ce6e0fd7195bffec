package dev.drover.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "drain", description = "Withdraw every copy from an edge, until it is uncordoned.")
final class DrainCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Parameters(paramLabel = "NAME", description = "The edge.")
    String name;

    @Option(names = "--wait", description = "Return only when the edge holds no copy.")
    boolean wait;

    @Mixin
    Timeout timeout;

    @Override
    public void run() {
        Names.requireEdge(name);
        Terminal terminal = Terminal.of(command);
        try (Connection hub = options.connect()) {
            Edges edges = new Edges(hub);
            edges.drain(name);
            terminal.line(name + " is draining");
            if (wait) {
                edges.awaitDrained(name, timeout.limit);
                terminal.line(name + " is drained");
            }
        }
    }
}
