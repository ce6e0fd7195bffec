package dev.drover.cli.command;

import picocli.CommandLine.Command;

/** {@code drover rollout}: the parent of the commands that show a policy's rollout, and that act on it. */
@Command(
        name = "rollout",
        description = "Follow, approve, undo or resume a policy's rollout, or show its revisions.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            RolloutStatusCommand.class,
            RolloutHistoryCommand.class,
            RolloutRequestCommand.Approve.class,
            RolloutRequestCommand.Undo.class,
            RolloutRequestCommand.Resume.class
        })
public final class RolloutCommand extends HubCommand {}
