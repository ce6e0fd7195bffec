package dev.drover.cli.output;

import dev.drover.cli.terminal.LiveRegion;
import dev.drover.cli.terminal.Terminal;
import dev.drover.spi.RolloutProgress.WaveCounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Shows a rollout as it goes on. On a terminal it redraws a progress bar for each wave, and elsewhere it prints a line
 * for each change. Only the command's own thread calls it.
 */
public final class RolloutPrinter {
    private static final int BAR_WIDTH = 20;

    private final Terminal terminal;
    private final Optional<LiveRegion> region;
    private List<String> lastWaves = List.of();
    private String lastMessage = "";

    public RolloutPrinter(Terminal terminal, Optional<LiveRegion> region) {
        this.terminal = terminal;
        this.region = region;
    }

    public void show(RolloutOverview rollout, Instant now) {
        region.ifPresentOrElse(live -> live.draw(frame(rollout, now)), () -> printChanges(rollout, now));
    }

    private void printChanges(RolloutOverview rollout, Instant now) {
        List<String> waves = new ArrayList<>();
        for (WaveCounts wave : rollout.waves()) {
            waves.add("revision " + rollout.revision() + ", wave " + (waves.size() + 1) + ": " + counts(wave));
        }
        waves.stream().filter(line -> !lastWaves.contains(line)).forEach(terminal::line);
        // The cause of a stop is the command's error line.
        if (!rollout.message().equals(lastMessage) && !rollout.isStopped()) {
            terminal.line(rollout.describe(now));
        }
        lastWaves = waves;
        lastMessage = rollout.message();
    }

    private static List<String> frame(RolloutOverview rollout, Instant now) {
        List<String> lines = new ArrayList<>();
        String revision = rollout.waves().isEmpty() ? "" : ", revision " + rollout.revision();
        lines.add(rollout.policy() + revision + ": " + rollout.phase().text());
        for (WaveCounts wave : rollout.waves()) {
            lines.add("wave " + lines.size() + " [" + bar(wave) + "] " + counts(wave));
        }
        if (!rollout.isStopped()) {
            lines.add(rollout.describe(now));
        }
        return lines;
    }

    private static String counts(WaveCounts wave) {
        return wave.edges() == 0
                ? "no edge"
                : wave.updated() + "/" + wave.edges() + " updated, " + wave.passed() + " passed"
                        + (wave.failed() == 0 ? "" : ", " + wave.failed() + " failed");
    }

    /** The edges that have passed, have failed, and have the change otherwise. A single failure always shows. */
    private static String bar(WaveCounts wave) {
        int edges = Math.max(1, wave.edges());
        int failed = Math.min(BAR_WIDTH, (wave.failed() * BAR_WIDTH + edges - 1) / edges);
        int passed = Math.min(BAR_WIDTH - failed, wave.passed() * BAR_WIDTH / edges);
        int updated = Math.max(0, Math.min(BAR_WIDTH, wave.updated() * BAR_WIDTH / edges) - passed - failed);
        return "#".repeat(passed)
                + "!".repeat(failed)
                + "=".repeat(updated)
                + ".".repeat(BAR_WIDTH - passed - failed - updated);
    }
}
