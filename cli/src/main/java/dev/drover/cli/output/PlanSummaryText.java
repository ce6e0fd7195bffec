package dev.drover.cli.output;

import dev.drover.cli.terminal.Terminal;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.preview.CopyPlan;
import dev.drover.preview.PlanResult;
import dev.drover.preview.PlannedChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Prints {@code drover plan --summary}: one line for each object that would change or is blocked, and the totals. */
public final class PlanSummaryText {
    private static final String BLOCKED = "blocked";

    /** What happens to some of an object's copies. The remark is "held", a problem's reason, or empty. */
    private record Outcome(String action, String remark) {
        static final Comparator<Outcome> ORDER = Comparator.comparing(Outcome::isBlocked)
                .thenComparing(Outcome::action)
                .thenComparing(Outcome::remark);

        boolean isBlocked() {
            return action.equals(BLOCKED);
        }
    }

    private PlanSummaryText() {}

    public static void print(PlanResult plan, Terminal terminal) {
        Map<ObjectKey, Map<Outcome, List<String>>> objects = new TreeMap<>();
        for (CopyPlan each : plan.copies()) {
            outcome(each)
                    .ifPresent(outcome -> objects.computeIfAbsent(
                                    each.copy().object(), same -> new TreeMap<>(Outcome.ORDER))
                            .computeIfAbsent(outcome, same -> new ArrayList<>())
                            .add(each.copy().edge()));
        }
        objects.forEach((object, outcomes) -> terminal.verbatim(line(object, outcomes), ""));
        if (!objects.isEmpty()) {
            terminal.blank();
        }
        terminal.line(PlanText.summary(plan, !objects.isEmpty()));
    }

    /** A copy on an unreachable edge has none, since a warning names that edge once. */
    private static Optional<Outcome> outcome(CopyPlan copy) {
        PlannedChange change = copy.change();
        if (change == null) {
            return copy.blockingProblem()
                    .map(Problem::reason)
                    .filter(reason -> reason != ProblemReason.UNREACHABLE)
                    .map(reason -> new Outcome(BLOCKED, reason.text()));
        }
        Problem refusal = copy.problem();
        String remark = refusal == null ? "" : refusal.reason().text() + " at the last try";
        return Optional.of(new Outcome(change.verb().word(), change.isHeld() ? "held" : remark));
    }

    private static String line(ObjectKey object, Map<Outcome, List<String>> outcomes) {
        List<String> parts = new ArrayList<>();
        outcomes.forEach((outcome, edges) -> parts.add(outcome.action()
                + (parts.isEmpty() ? " " + object : "")
                + " on " + EdgeGroupText.brief(edges)
                + (outcome.remark().isEmpty() ? "" : " (" + outcome.remark() + ")")));
        return String.join("; ", parts);
    }
}
