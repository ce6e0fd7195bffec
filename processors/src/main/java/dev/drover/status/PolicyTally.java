package dev.drover.status;

import dev.drover.model.Choice;
import dev.drover.model.Finding;
import dev.drover.model.PolicySummary;
import dev.drover.model.Report;
import org.jspecify.annotations.Nullable;

/** Counts the reports of one policy's copies into its summary. */
public final class PolicyTally {
    private final Findings findings = new Findings();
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
        report.obstacle()
                .map(problem -> new Finding(report.copy(), problem))
                .ifPresent(report.isCurrent() ? this::note : this::obstruct);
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

    public boolean isInMotion() {
        return isInMotion;
    }

    public PolicySummary summary(Choice choice, int objects) {
        return new PolicySummary(choice, objects, desired, applied, ready, obstacle, findings.toList());
    }
}
