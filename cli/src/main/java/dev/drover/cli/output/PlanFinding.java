package dev.drover.cli.output;

import dev.drover.preview.CopyPlan;
import dev.drover.preview.PlanResult;
import dev.drover.preview.PlannedChange;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code drover plan --fail-on} can look for in a plan. */
public enum PlanFinding {
    /** Any create, update, delete or release, held or not. */
    CHANGE,
    /** A delete, held or not. A release leaves the object on the edge, and is none. */
    DELETE,
    /** A copy that cannot change or was refused at the last try, a faulty policy, or a reason for Helm to fail. */
    PROBLEM;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** One line that says which of the findings the plan holds. Empty if it holds none of them. */
    public static Optional<String> describe(Set<PlanFinding> findings, PlanResult plan) {
        String found = findings.stream()
                .sorted()
                .flatMap(finding -> finding.describe(plan).stream())
                .collect(Collectors.joining(" and "));
        return found.isEmpty() ? Optional.empty() : Optional.of("the plan holds " + found + ", which --fail-on names");
    }

    private Optional<String> describe(PlanResult plan) {
        List<String> cases = cases(plan).toList();
        if (cases.isEmpty()) {
            return Optional.empty();
        }
        boolean isSingle = cases.size() == 1;
        return Optional.of(cases.size() + " " + word() + (isSingle ? " (" : "s (such as ") + cases.get(0) + ")");
    }

    private Stream<String> cases(PlanResult plan) {
        Stream<String> ofCopies = plan.copies().stream()
                .flatMap(each -> outcome(each).stream()
                        .map(outcome -> outcome + " " + each.copy().object() + " on "
                                + each.copy().edge()));
        if (this != PROBLEM) {
            return ofCopies;
        }
        Stream<String> ofPolicies = plan.unknowns().stream()
                .filter(unknown -> !unknown.isReadFailure())
                .map(PlanResult.Unknown::cause);
        return Stream.of(plan.refusals().stream(), ofPolicies, ofCopies).flatMap(each -> each);
    }

    /** The copy's action or problem, if that is a case of this finding. */
    private Optional<String> outcome(CopyPlan copy) {
        Optional<PlannedChange.Verb> verb = Optional.ofNullable(copy.change()).map(PlannedChange::verb);
        return switch (this) {
            case CHANGE -> verb.map(PlannedChange.Verb::word);
            case DELETE -> verb.filter(PlannedChange.Verb.DELETE::equals).map(PlannedChange.Verb::word);
            case PROBLEM ->
                (verb.isPresent() ? Optional.ofNullable(copy.problem()) : copy.blockingProblem())
                        .map(problem -> problem.reason().text() + " for");
        };
    }
}
