package dev.drover.status;

import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.Finding;
import dev.drover.model.PolicySummary;
import dev.drover.model.Problem;
import dev.drover.model.Report;
import dev.drover.model.Rollout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts the reports of one policy's copies into its summary. */
public final class PolicyTally {
    private final Findings findings = new Findings();
    private final NavigableMap<Finding, CopyKey> notReady = new TreeMap<>();
    private @Nullable Finding obstacle;
    private long desired;
    private long applied;
    private long ready;
    private boolean isInMotion;

    public void add(Report report) {
        desired++;
        applied += report.isCurrent() ? 1 : 0;
        ready += report.isReady() ? 1 : 0;
        isInMotion |= report.isInMotion();
        report.warning().ifPresent(problem -> note(new Finding(report.copy(), problem)));
        report.obstacle().map(problem -> new Finding(report.copy(), problem)).ifPresent(finding -> {
            if (report.isCurrent()) {
                note(finding);
                noteNotReady(finding, report.copy());
            } else {
                obstruct(finding);
            }
        });
    }

    /** Counts in the copies of another tally, which stays as it is. */
    public void add(PolicyTally part) {
        desired += part.desired;
        applied += part.applied;
        ready += part.ready;
        isInMotion |= part.isInMotion;
        part.findings.toList().forEach(this::note);
        part.notReady.forEach(this::noteNotReady);
        Optional.ofNullable(part.obstacle).ifPresent(this::obstruct);
    }

    private void noteNotReady(Finding finding, CopyKey copy) {
        notReady.put(finding, copy);
        if (notReady.size() > Findings.LIMIT) {
            notReady.pollLastEntry();
        }
    }

    /** The copies that are applied and not ready, of those that the summary lists. */
    public Map<CopyKey, Finding> shownNotReady() {
        Map<CopyKey, Finding> shown = new HashMap<>();
        notReady.forEach((finding, copy) -> {
            if (findings.contains(finding)) {
                shown.put(copy, finding);
            }
        });
        return shown;
    }

    /** Puts other words in the place of a listed problem's. */
    public void reword(Finding finding, Problem problem) {
        findings.remove(finding);
        findings.add(new Finding(finding.edge(), finding.object(), problem));
    }

    /** A problem that keeps the policy from being applied. */
    public void obstruct(Finding finding) {
        note(finding);
        if (obstacle == null || finding.compareTo(obstacle) < 0) {
            obstacle = finding;
        }
    }

    /** A problem that is only listed. */
    public void note(Finding finding) {
        findings.add(finding);
    }

    /** Whether something more than a change on its way keeps the policy from being ready. */
    boolean hasObstacle() {
        return obstacle != null || !notReady.isEmpty();
    }

    List<Finding> findings() {
        return findings.toList();
    }

    public boolean isReady() {
        return ready == desired;
    }

    public boolean isInMotion() {
        return isInMotion;
    }

    public PolicySummary summary(Choice choice, int objects, Set<String> excused, Rollout.@Nullable Progress rollout) {
        return new PolicySummary(
                choice, objects, desired, applied, ready, obstacle, findings.toList(), excused, rollout);
    }
}
