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

@Command(name = "uncordon", description = "Let policies choose an edge again. This also ends a drain or an unjoin.")
public final class UncordonCommand implements Runnable {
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
            new EdgeClusterClient(hub).uncordon(name);

            Terminal.of(command).line(name + " uncordoned");
        }
    }
}
