package dev.drover.cli;

import dev.drover.model.Edge;
import dev.drover.model.Marks;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "unjoin", description = "Take an edge out of the fleet, with its ledger, mailbox and credentials.")
final class UnjoinCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Parameters(paramLabel = "NAME", description = "The edge.")
    String name;

    @Option(names = "--yes", description = "Withdraw every copy from the edge first.")
    boolean yes;

    @Option(names = "--keep", description = "Release every copy instead, so that the objects stay. Outranks --yes.")
    boolean keep;

    @Mixin
    Timeout timeout;

    @Override
    public void run() {
        Names.requireEdge(name);
        if (!yes && !keep) {
            throw new ParameterException(
                    command.commandLine(),
                    "give --yes to delete the copies on " + name + ", or --keep to leave them there");
        }
        Terminal terminal = Terminal.of(command);
        try (Connection hub = options.connect()) {
            Departure departure = new Departure(hub, name);
            if (departure.begin(keep ? Edge.Leaving.KEEP : Edge.Leaving.DRAIN)) {
                terminal.line(name + (keep ? " is having its copies released" : " is draining"));
                departure
                        .outage()
                        .ifPresent(why ->
                                terminal.line("It is not Ready, and is waited for unless it is drained: " + why));
                departure.awaitCleared(timeout.limit);
                departure
                        .outage()
                        .ifPresent(why -> terminal.line("Its ledger stays on it, in " + Marks.SYSTEM_NAMESPACE));
            }
            boolean hasAgent = departure.isPull();
            departure.forget();
            terminal.line(name + " has left");
            if (hasAgent) {
                terminal.line(AgentFiles.REMOVAL);
            }
        }
    }
}
