package dev.drover.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "cordon",
        description = "Keep policies from newly choosing an edge. What it has stays, and is kept current.")
final class CordonCommand implements Runnable {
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
            new Edges(hub).cordon(name);
            Terminal.of(command).line(name + " cordoned");
        }
    }
}
