package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.HubOptions;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.hub.TimeoutOption;
import dev.drover.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "drain", description = "Withdraw every copy from an edge, until it is uncordoned.")
public final class DrainCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Parameters(paramLabel = "NAME", description = "The edge.")
    String name;

    @Option(names = "--wait", description = "Return only when the edge holds no copy.")
    boolean wait;

    @Mixin
    TimeoutOption timeout;

    @Override
    public void run() {
        NameValidator.requireEdge(name);
        Terminal terminal = Terminal.of(command);
        try (BlockingKubeClient hub = options.connect()) {
            EdgeClusterClient edges = new EdgeClusterClient(hub);
            edges.drain(name);
            terminal.line(name + " is draining");
            if (wait) {
                edges.awaitDrained(name, timeout.limit);
                terminal.line(name + " is drained");
            }
        }
    }
}
