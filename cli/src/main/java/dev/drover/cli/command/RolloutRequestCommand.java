package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.cli.hub.TeamOption;
import dev.drover.cli.output.OutputOption;
import dev.drover.cli.rollout.PolicyReader;
import dev.drover.cli.rollout.RequestSender;
import dev.drover.cli.rollout.RequestSpec;
import dev.drover.cli.rollout.RolloutFollower;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover rollout approve}, {@code undo} and {@code resume}: each creates one RolloutRequest. */
abstract class RolloutRequestCommand extends HubCommand implements Runnable {
    /** A policy's status names at most so many of the objects that an undo leaves. */
    private static final int MAX_LEFT = 20;

    @Parameters(paramLabel = "POLICY", description = "The name of a Propagation or a TeamPropagation.")
    private String name = "";

    @Option(
            names = "--revision",
            paramLabel = "N",
            description = "Act only if this is the present revision. Default: the revision of what the hub holds now.")
    private @Nullable Integer revision;

    @Mixin
    private TeamOption team;

    @Mixin
    private OutputOption output;

    abstract RequestSpec request(PolicyRolloutStatus status);

    @Override
    public void run() {
        try (BlockingKubeClient hub = options.connect()) {
            PolicyReader reader = new PolicyReader(hub, team.policy(hub, name));
            PolicyRolloutStatus status = revision == null ? awaitCurrent(reader) : readAt(reader, revision);
            RequestSender.Outcome outcome = new RequestSender(reader).send(request(status), status);
            output.print(outcome, terminal -> print(outcome, terminal));
        }
    }

    private PolicyRolloutStatus awaitCurrent(PolicyReader reader) {
        try (RolloutFollower follower = new RolloutFollower(reader, System::nanoTime)) {
            return follower.awaitCurrent();
        }
    }

    private PolicyRolloutStatus readAt(PolicyReader reader, int expected) {
        PolicyRolloutStatus status = reader.read();
        int present = status.history().present().orElseThrow(status::noRevision).number();
        if (present != expected) {
            throw new DroverException("the present revision of " + reader.title() + " is " + present + ", and not "
                    + expected + "; `drover rollout history " + reader.title() + "` lists the revisions");
        }
        return status;
    }

    private void print(RequestSender.Outcome outcome, Terminal terminal) {
        terminal.line(name + ": " + outcome.message());
        if (!outcome.left().isEmpty()) {
            terminal.line("The undo leaves these as they are"
                    + (outcome.left().size() < MAX_LEFT ? ":" : "; `drover status` says how many there are in all:"));
            outcome.left().forEach(terminal.indented()::line);
        }
    }

    @Command(name = "approve", description = "Approve the wave that waits, for the present revision.")
    static final class Approve extends RolloutRequestCommand {
        @Option(names = "--wave", paramLabel = "N", description = "Approve this wave, even before it waits.")
        private @Nullable Integer wave;

        @Option(names = "--now", description = "Also set the windows aside for this revision, even if no wave waits.")
        private boolean isNow;

        @Override
        RequestSpec request(PolicyRolloutStatus status) {
            return RequestSpec.approve(status, Optional.ofNullable(wave), isNow);
        }
    }

    @Command(name = "undo", description = "Send every edge an earlier revision at once. The hub's objects stay.")
    static final class Undo extends RolloutRequestCommand {
        @Option(
                names = "--to",
                paramLabel = "N",
                description = "The revision to go back to. Default: the newest earlier one that passed.")
        private @Nullable Integer to;

        @Override
        RequestSpec request(PolicyRolloutStatus status) {
            return RequestSpec.undo(status, Optional.ofNullable(to));
        }
    }

    @Command(name = "resume", description = "End an undo, and roll the present revision out from the first wave.")
    static final class Resume extends RolloutRequestCommand {
        @Override
        RequestSpec request(PolicyRolloutStatus status) {
            return RequestSpec.resume(status);
        }
    }
}
