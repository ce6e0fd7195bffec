package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.HubOptions;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "cordon",
        description = "Keep policies from newly choosing an edge. What it has stays, and is kept current.")
public final class CordonCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Parameters(paramLabel = "NAME", description = "The edge.")
    String name;

    @Override
    public void run() {
        NameValidator.requireEdge(name);
        try (BlockingKubeClient hub = options.connect()) {
            new EdgeClusterClient(hub).cordon(name);
            Terminal.of(command).line(name + " cordoned");
        }
    }
}
