package dev.drover.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "uncordon", description = "Let policies choose an edge again. This also ends a drain or an unjoin.")
final class UncordonCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Parameters(paramLabel = "NAME", description = "The edge.")
    String name;

    @Override
    public void run() {
        Names.requireEdge(name);
        try (Connection hub = options.connect()) {
            new Edges(hub).uncordon(name);

            Terminal.of(command).line(name + " uncordoned");
        }
    }
}
