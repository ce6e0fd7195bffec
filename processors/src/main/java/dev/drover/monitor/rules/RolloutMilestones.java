package dev.drover.monitor.rules;

import dev.drover.core.MessageText;
import dev.drover.spi.RolloutProgress.WaveCounts;
import dev.drover.spi.RolloutWait;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lists what a rollout has reached with its present revision, for the timeline. */
public final class RolloutMilestones {
    /** The word of the event for a newly stored revision, whose time the hub stores. */
    public static final String REVISION = "Revision";

    /**
     * One thing that a rollout has reached.
     *
     * @param isStop whether the rollout can leave it, and come to it again with the same revision
     */
    public record Milestone(String word, String text, boolean isStop) {}

    private RolloutMilestones() {}

    /** In the order in which they are reached. */
    public static List<Milestone> of(RolloutReport report) {
        if (report.undo().isPresent()) {
            var undo = report.undo().get();
            String cause = undo.isAutomatic() ? " missed its deadline" : " was undone";
            String text = "Revision " + undo.from() + cause + ", and every edge is sent revision " + undo.to();
            return List.of(new Milestone("RolledBack", text, false));
        }

        List<Milestone> reached = new ArrayList<>();
        List<WaveCounts> waves = report.waves();
        String revision = "Revision " + report.revision();
        int waiting = report.waiting().isPresent() ? report.waitingWave() : waves.size() + 1;
        for (int number = 1; number <= Math.min(waiting, waves.size()); number++) {
            WaveCounts wave = waves.get(number - 1);
            String name = "wave " + number + " of " + waves.size();
            if (wave.updated() > 0) {
                reached.add(new Milestone("Updating", revision + " reached " + name, false));
            }
            if (number < waiting && wave.passed() > 0) {
                reached.add(new Milestone("Passed", revision + " passed " + name, false));
            }
        }
        if (!report.failed().isEmpty()) {
            String edges = MessageText.firstFew(report.failed());
            reached.add(new Milestone("Missed", revision + " missed its deadline on " + edges, true));
        }
        if (report.waiting().isEmpty() && waves.stream().anyMatch(wave -> wave.passed() > 0)) {
            reached.add(new Milestone("Complete", revision + " is rolled out", false));
        }
        report.waiting().flatMap(wait -> stop(revision, wait)).ifPresent(reached::add);
        return report.revision() == 0 ? List.of() : reached;
    }

    private static Optional<Milestone> stop(String revision, RolloutWait wait) {
        String verb =
                switch (wait.reason()) {
                    case APPROVAL -> " waits for approval";
                    case WINDOW -> " waits for a window";
                    case UNREACHABLE -> " waits for a lost edge";
                    case BLOCKED -> " is blocked";
                    case FAILED -> " is halted";
                    case UPDATING, NOT_READY, SOAK -> "";
                };
        return Optional.of(new Milestone(wait.reason().text(), revision + verb + " in wave " + wait.wave(), true))
                .filter(any -> !verb.isEmpty());
    }
}
