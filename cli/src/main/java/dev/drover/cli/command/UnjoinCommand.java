package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.HubOptions;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.hub.TimeoutOption;
import dev.drover.cli.hub.UnjoinOperation;
import dev.drover.cli.join.AgentFiles;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Ownership;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "unjoin", description = "Take an edge out of the fleet, with its ledger, mailbox and credentials.")
public final class UnjoinCommand implements Runnable {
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
    TimeoutOption timeout;

    @Override
    public void run() {
        NameValidator.requireEdge(name);
        if (!yes && !keep) {
            throw new ParameterException(
                    command.commandLine(),
                    "give --yes to delete the copies on " + name + ", or --keep to leave them there");
        }
        Terminal terminal = Terminal.of(command);
        try (BlockingKubeClient hub = options.connect()) {
            UnjoinOperation operation = new UnjoinOperation(hub, name);
            if (operation.begin(keep ? EdgeClusterSpec.Leaving.KEEP : EdgeClusterSpec.Leaving.DRAIN)) {
                terminal.line(name + (keep ? " is having its copies released" : " is draining"));
                operation
                        .outage()
                        .ifPresent(why ->
                                terminal.line("It is not Ready, and is waited for unless it is drained: " + why));
                operation.awaitCleared(timeout.limit);
                operation
                        .outage()
                        .ifPresent(why -> terminal.line("Its ledger stays on it, in " + Ownership.SYSTEM_NAMESPACE));
            }
            boolean hasAgent = operation.isPull();
            operation.forget();
            terminal.line(name + " has left");
            if (hasAgent) {
                terminal.line(AgentFiles.REMOVAL);
            }
        }
    }
}
