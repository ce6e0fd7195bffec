package dev.drover.status.rules;

import dev.drover.core.CopyKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.copy.CopyReport;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.PolicySummary;
import dev.drover.spi.RolloutStrategy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts the reports of one policy's copies into its summary. */
public final class PolicyCounts {
    private final TopProblems findings = new TopProblems();
    private final NavigableMap<ProblemEntry, CopyKey> notReady = new TreeMap<>();
    private @Nullable ProblemEntry obstacle;
    private long desired;
    private long applied;
    private long ready;
    private boolean isInMotion;

    public void add(CopyReport report) {
        desired++;
        applied += report.isCurrent() ? 1 : 0;
        ready += report.isReady() ? 1 : 0;
        isInMotion |= report.isInMotion();
        report.warning().ifPresent(problem -> note(new ProblemEntry(report.copy(), problem)));
        report.obstacle()
                .map(problem -> new ProblemEntry(report.copy(), problem))
                .ifPresent(entry -> {
                    if (report.isCurrent()) {
                        note(entry);
                        noteNotReady(entry, report.copy());
                    } else {
                        obstruct(entry);
                    }
                });
    }

    /** Counts in the copies of another tally, which stays as it is. */
    public void add(PolicyCounts part) {
        desired += part.desired;
        applied += part.applied;
        ready += part.ready;
        isInMotion |= part.isInMotion;
        part.findings.toList().forEach(this::note);
        part.notReady.forEach(this::noteNotReady);
        Optional.ofNullable(part.obstacle).ifPresent(this::obstruct);
    }

    private void noteNotReady(ProblemEntry entry, CopyKey copy) {
        notReady.put(entry, copy);
        if (notReady.size() > TopProblems.LIMIT) {
            notReady.pollLastEntry();
        }
    }

    /** The copies that are applied and not ready, of those that the summary lists. */
    public Map<CopyKey, ProblemEntry> shownNotReady() {
        Map<CopyKey, ProblemEntry> shown = new HashMap<>();
        notReady.forEach((entry, copy) -> {
            if (findings.contains(entry)) {
                shown.put(copy, entry);
            }
        });
        return shown;
    }

    /** Puts other words in the place of a listed problem's. */
    public void reword(ProblemEntry entry, Problem problem) {
        findings.remove(entry);
        findings.add(new ProblemEntry(entry.edge(), entry.object(), problem));
    }

    /** A problem that keeps the policy from being applied. */
    public void obstruct(ProblemEntry entry) {
        note(entry);
        if (obstacle == null || entry.compareTo(obstacle) < 0) {
            obstacle = entry;
        }
    }

    /** A problem that is only listed. */
    public void note(ProblemEntry entry) {
        findings.add(entry);
    }

    /** Whether something more than a change on its way keeps the policy from being ready. */
    boolean hasObstacle() {
        return obstacle != null || !notReady.isEmpty();
    }

    List<ProblemEntry> findings() {
        return findings.toList();
    }

    public boolean isReady() {
        return ready == desired;
    }

    public boolean isInMotion() {
        return isInMotion;
    }

    public PolicySummary summary(
            PlacementDecision decision, int objects, Set<String> excused, RolloutStrategy.@Nullable Progress rollout) {
        return new PolicySummary(
                decision, objects, desired, applied, ready, obstacle, findings.toList(), excused, rollout);
    }
}
