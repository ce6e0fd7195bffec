package dev.drover.status.rules;

import dev.drover.core.CopyKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.copy.CopyReport;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.PolicySummary;
import dev.drover.spi.RolloutSummary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Accumulates the desired, applied and ready copies of a policy, and its first problems. Not thread-safe. */
public final class PolicyCounts {
    private final TopProblems problems = new TopProblems();
    private final NavigableMap<ProblemEntry, CopyKey> notReady = new TreeMap<>();
    private @Nullable ProblemEntry firstBlocker;
    private long desired;
    private long applied;
    private long ready;
    private boolean isChangeInFlight;

    public void add(CopyReport report) {
        desired++;
        applied += report.isCurrent() ? 1 : 0;
        ready += report.isReady() ? 1 : 0;
        isChangeInFlight |= report.isInProgress();
        report.warning().ifPresent(problem -> addProblem(new ProblemEntry(report.copy(), problem)));
        report.notReadyProblem().ifPresent(problem -> {
            ProblemEntry entry = new ProblemEntry(report.copy(), problem);
            if (report.isCurrent()) {
                addProblem(entry);
                addNotReady(entry, report.copy());
            } else {
                addBlocker(entry);
            }
        });
    }

    /** Adds the counts of {@code part}, which is not changed. */
    public void add(PolicyCounts part) {
        desired += part.desired;
        applied += part.applied;
        ready += part.ready;
        isChangeInFlight |= part.isChangeInFlight;
        part.problems.toList().forEach(this::addProblem);
        part.notReady.forEach(this::addNotReady);
        Optional.ofNullable(part.firstBlocker).ifPresent(this::addBlocker);
    }

    private void addNotReady(ProblemEntry entry, CopyKey copy) {
        notReady.put(entry, copy);
        if (notReady.size() > TopProblems.LIMIT) {
            notReady.pollLastEntry();
        }
    }

    /** The copies that are applied but not ready, and whose problem is among those that the status lists. */
    public Map<CopyKey, ProblemEntry> listedNotReady() {
        Map<CopyKey, ProblemEntry> listed = new HashMap<>();
        notReady.forEach((entry, copy) -> {
            if (problems.contains(entry)) {
                listed.put(copy, entry);
            }
        });
        return listed;
    }

    public void replaceProblem(ProblemEntry entry, Problem problem) {
        problems.remove(entry);
        problems.add(new ProblemEntry(entry.edge(), entry.object(), problem));
    }

    /** Adds a problem that keeps the policy from being applied. */
    public void addBlocker(ProblemEntry entry) {
        addProblem(entry);
        if (firstBlocker == null || entry.compareTo(firstBlocker) < 0) {
            firstBlocker = entry;
        }
    }

    /** Adds a problem that is listed, but does not affect the policy's conditions. */
    public void addProblem(ProblemEntry entry) {
        problems.add(entry);
    }

    /** Whether a problem, and not just a change in flight, keeps the policy from being ready. */
    boolean isBlocked() {
        return firstBlocker != null || !notReady.isEmpty();
    }

    List<ProblemEntry> problems() {
        return problems.toList();
    }

    public boolean isReady() {
        return ready == desired;
    }

    public boolean isChangeInFlight() {
        return isChangeInFlight;
    }

    public PolicySummary summary(
            PlacementDecision decision, int objects, Set<String> tolerated, @Nullable RolloutSummary rollout) {
        return new PolicySummary(
                decision, objects, desired, applied, ready, firstBlocker, problems.toList(), tolerated, rollout);
    }
}
