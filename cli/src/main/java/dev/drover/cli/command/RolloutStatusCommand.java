package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.TeamOption;
import dev.drover.cli.hub.TimeoutOption;
import dev.drover.cli.output.OutputOption;
import dev.drover.cli.output.RolloutOverview;
import dev.drover.cli.output.RolloutOverview.Phase;
import dev.drover.cli.output.RolloutPrinter;
import dev.drover.cli.rollout.Freshness;
import dev.drover.cli.rollout.PolicyReader;
import dev.drover.cli.rollout.RolloutFollower;
import dev.drover.cli.terminal.LiveRegion;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover rollout status}: follows a rollout until it is complete, halted or rolled back. */
@Command(
        name = "status",
        description = "Follow a rollout: each wave's progress, and what it waits for. Writes nothing.",
        footer = {"", "Exits with 0 once the rollout is complete, and with 1 once it is halted or rolled back."})
final class RolloutStatusCommand extends HubCommand implements Runnable {
    @Parameters(paramLabel = "POLICY", description = "The name of a Propagation or a TeamPropagation.")
    private String name = "";

    @Option(names = "--once", description = "Print where the rollout is now, and end. -o json implies it.")
    private boolean isOnce;

    @Mixin
    private TimeoutOption timeout;

    @Mixin
    private TeamOption team;

    @Mixin
    private OutputOption output;

    @Override
    public void run() {
        try (BlockingKubeClient hub = options.connect();
                RolloutFollower follower =
                        new RolloutFollower(new PolicyReader(hub, team.policy(hub, name)), System::nanoTime)) {
            follower.pollUntil(() -> follower.freshness() != Freshness.UNKNOWN);
            RolloutPrinter printer = new RolloutPrinter(terminal(), liveRegion());
            RolloutOverview first = overview(follower);
            output.print(first, terminal -> printer.show(first, Instant.now()));
            RolloutOverview last = isOnce || output.isJson() || hasEnded(first) ? first : follow(follower, printer);
            if (last.isStopped()) {
                throw new DroverException(name + ": " + last.message());
            }
        }
    }

    /** Shows the rollout until it has ended, and returns its last state. Throws at the timeout. */
    private RolloutOverview follow(RolloutFollower follower, RolloutPrinter printer) {
        follower.pollUntil(() -> {
            RolloutOverview rollout = overview(follower);
            printer.show(rollout, Instant.now());
            return hasEnded(rollout) || follower.hasRunFor(timeout.limit);
        });
        RolloutOverview last = overview(follower);
        if (!hasEnded(last)) {
            throw new DroverException("the rollout of " + name + " is not complete after " + timeout.limit.toSeconds()
                    + " s: " + last.describe(Instant.now()));
        }
        return last;
    }

    private static boolean hasEnded(RolloutOverview rollout) {
        return rollout.phase() == Phase.COMPLETE || rollout.isStopped();
    }

    private Optional<LiveRegion> liveRegion() {
        return Terminal.canRedraw(env())
                ? Optional.of(new LiveRegion(command.commandLine().getOut()))
                : Optional.empty();
    }

    private static RolloutOverview overview(RolloutFollower follower) {
        if (!follower.isHubServing()) {
            return RolloutOverview.pending(follower.status(), "the hub does not answer");
        }
        return follower.freshness() == Freshness.CURRENT
                ? RolloutOverview.of(follower.status())
                : RolloutOverview.pending(follower.status(), outdatedCause(follower));
    }

    private static String outdatedCause(RolloutFollower follower) {
        boolean isInvalid = follower.status().condition("Ready").reason().equals("Invalid");
        return isInvalid
                ? follower.status().condition("Ready").message()
                : "Drover has yet to store the hub's latest change as a revision"
                        + (follower.isCutOverdue() ? "; is `drover run` running?" : "");
    }
}
