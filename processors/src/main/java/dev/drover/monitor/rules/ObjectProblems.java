package dev.drover.monitor.rules;

import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The problems of one hub object's copies at one moment.
 *
 * @param isComplete false while a copy has yet to be reconciled, so that the object may have more problems
 */
public record ObjectProblems(List<ProblemEntry> entries, boolean isComplete) {
    /** The problem that a status would list first. */
    public Optional<ProblemEntry> first() {
        return entries.stream().min(Comparator.naturalOrder());
    }

    List<String> edgesWith(ProblemReason reason) {
        return entries.stream()
                .filter(entry -> entry.problem().reason() == reason)
                .map(ProblemEntry::edge)
                .distinct()
                .toList();
    }
}
