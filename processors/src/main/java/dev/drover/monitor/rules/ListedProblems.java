package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.status.rules.TopProblems;

/** Completes a problem from a policy's stored status, since pods are read only for the problems that it lists. */
public final class ListedProblems {
    private ListedProblems() {}

    /** The problem with the diagnosis of its worst pod, if the status has one. Otherwise the problem as it is. */
    public static ProblemEntry withWorstPod(ProblemEntry entry, JsonNode status) {
        Problem problem = entry.problem();
        String listed = problem.reason() == ProblemReason.NOT_READY ? TopProblems.messageIn(status, entry) : "";
        return listed.length() > problem.message().length() && listed.startsWith(problem.message())
                ? new ProblemEntry(entry.edge(), entry.object(), new Problem(problem.reason(), listed))
                : entry;
    }
}
