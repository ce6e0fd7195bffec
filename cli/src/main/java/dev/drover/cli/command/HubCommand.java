package dev.drover.cli.command;

import dev.drover.cli.hub.HubOptions;
import picocli.CommandLine.Mixin;

/** A subcommand that talks to the hub, and so takes {@code --kubeconfig} and {@code --context}. */
abstract class HubCommand extends BaseCommand {
    @Mixin
    HubOptions options;
}
