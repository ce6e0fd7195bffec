package dev.drover.cli.output;

import dev.drover.cli.terminal.Terminal;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.preview.CopyPlan;
import dev.drover.preview.PlanResult;
import dev.drover.preview.PlannedChange;
import dev.drover.preview.PlannedChange.Verb;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints {@code drover plan} as text: each change once with all the edges that get it, and then what is blocked. */
public final class PlanText {
    /** How many different diffs are shown for one object and verb. An override can give each edge its own. */
    private static final int MAX_VARIANTS = 5;

    /** How many lines are shown of a new object, which the user has just written. An update's diff is shown whole. */
    private static final int MAX_NEW_LINES = 60;

    private static final int MAX_CAUSES = 10;

    private record Heading(ObjectKey object, Verb verb) {}

    private record Variant(List<String> notes, List<String> diff) {}

    private record Blocked(ObjectKey object, ProblemReason reason) {}

    private final Terminal terminal;
    private final DiffPrinter printer;
    private final Map<PlannedChange, List<String>> diffs = new HashMap<>();
    private boolean wasDiff;

    public PlanText(Terminal terminal, boolean hasColour) {
        this.terminal = terminal;
        this.printer = new DiffPrinter(terminal, hasColour);
    }

    public void print(PlanResult plan) {
        Map<Heading, Map<Variant, List<String>>> groups =
                new TreeMap<>(Comparator.comparing(Heading::object).thenComparing(Heading::verb));
        for (CopyPlan each : plan.copies()) {
            PlannedChange change = each.change();
            if (change != null) {
                groups.computeIfAbsent(new Heading(each.copy().object(), change.verb()), same -> new LinkedHashMap<>())
                        .computeIfAbsent(variant(change, each.problem()), same -> new ArrayList<>())
                        .add(each.copy().edge());
            }
        }
        groups.forEach(this::printGroup);
        if (!groups.isEmpty()) {
            terminal.blank();
        }
        boolean isBlocked = printBlocked(plan);
        terminal.line(summary(plan, isBlocked));
    }

    private Variant variant(PlannedChange change, @Nullable Problem refusal) {
        List<String> diff = diffs.computeIfAbsent(change, same -> ObjectDiff.of(change.before(), change.after()));
        List<String> notes = new ArrayList<>();
        if (change.isHeld()) {
            notes.add("Held: " + change.hold());
        }
        if (refusal != null) {
            notes.add(refusal.reason().text() + " at the last try: " + refusal.message());
        }
        if (!change.remark().isEmpty()) {
            notes.add(change.remark());
        }
        if (change.verb() == Verb.UPDATE && diff.isEmpty() && !change.after().isEmpty()) {
            notes.add("no value changes; Drover applies its fields again");
        }
        return new Variant(notes, diff);
    }

    private void printGroup(Heading heading, Map<Variant, List<String>> variants) {
        List<Map.Entry<Variant, List<String>>> largestFirst = variants.entrySet().stream()
                .sorted(Comparator.comparing(each -> -each.getValue().size()))
                .toList();
        for (Map.Entry<Variant, List<String>> each : largestFirst.subList(0, Math.min(MAX_VARIANTS, variants.size()))) {
            printHeading(heading, each.getValue());
            Variant variant = each.getKey();
            wasDiff = !variant.diff().isEmpty();
            variant.notes().forEach(printer::note);
            printer.lines(variant.diff(), heading.verb() == Verb.CREATE ? MAX_NEW_LINES : Integer.MAX_VALUE);
        }
        if (variants.size() > MAX_VARIANTS) {
            List<String> rest = new ArrayList<>();
            largestFirst.stream().skip(MAX_VARIANTS).forEach(each -> rest.addAll(each.getValue()));
            printHeading(heading, rest);
            printer.note("each in some other way; --edge NAME shows one");
        }
    }

    private void printHeading(Heading heading, List<String> edges) {
        if (wasDiff) {
            terminal.blank();
            wasDiff = false;
        }
        printer.heading(heading.verb(), heading.object() + " on " + EdgeGroupText.brief(edges));
    }

    /** Prints the blocked copies, except those on an unreachable edge, which is reported once for the whole edge. */
    private boolean printBlocked(PlanResult plan) {
        Map<Blocked, List<CopyPlan>> blocked =
                new TreeMap<>(Comparator.comparing(Blocked::reason).thenComparing(Blocked::object));
        for (CopyPlan each : plan.copies()) {
            Problem problem = each.blockingProblem().orElse(null);
            if (problem != null && problem.reason() != ProblemReason.UNREACHABLE) {
                blocked.computeIfAbsent(new Blocked(each.copy().object(), problem.reason()), same -> new ArrayList<>())
                        .add(each);
            }
        }
        if (blocked.isEmpty()) {
            return false;
        }
        List<List<String>> rows = OverviewTables.table("PROBLEM", "OBJECT", "EDGES", "MESSAGE");
        blocked.forEach((group, all) -> rows.add(List.of(
                group.reason().text(),
                group.object().toString(),
                EdgeGroupText.brief(all.stream().map(each -> each.copy().edge()).toList()),
                EdgeGroupText.message(all, each -> each.copy().edge(), CopyPlan::message))));
        terminal.table(rows);
        terminal.blank();
        return true;
    }

    static String summary(PlanResult plan, boolean isBlocked) {
        Map<Verb, Integer> counts = new EnumMap<>(Verb.class);
        Set<String> edges = new HashSet<>();
        int held = 0;
        for (CopyPlan each : plan.copies()) {
            PlannedChange change = each.change();
            if (change != null) {
                counts.merge(change.verb(), 1, Integer::sum);
                edges.add(each.copy().edge());
                held += change.isHeld() ? 1 : 0;
            }
        }
        if (counts.isEmpty()) {
            return isBlocked || !plan.unknowns().isEmpty() ? "No changes that can be made now." : "No changes.";
        }
        String verbs = counts.entrySet().stream()
                .map(each -> each.getValue() + " to " + each.getKey().word())
                .collect(Collectors.joining(", "));
        return verbs + " on " + EdgeGroupText.count(edges.size()) + (held == 0 ? "." : "; " + held + " held.");
    }

    /** Sums up what a plan could not determine, such as unreachable edges, in a few lines however large the fleet. */
    static List<String> warnings(PlanResult plan) {
        Map<String, List<String>> edgesByCause = new LinkedHashMap<>();
        plan.unknowns()
                .forEach(unknown -> edgesByCause
                        .computeIfAbsent(unknown.cause(), same -> new ArrayList<>())
                        .add(unknown.edge()));
        List<String> lines = new ArrayList<>();
        edgesByCause.entrySet().stream()
                .limit(MAX_CAUSES)
                .forEach(each -> lines.add("This is incomplete for " + name(each.getValue()) + ": " + each.getKey()));
        List<String> rest = edgesByCause.values().stream()
                .skip(MAX_CAUSES)
                .flatMap(List::stream)
                .distinct()
                .toList();
        if (!rest.isEmpty()) {
            lines.add("This is also incomplete for " + name(rest) + "; `drover status --edge NAME` says why");
        }
        lines.addAll(plan.caveats());
        lines.addAll(plan.refusals());
        return lines;
    }

    private static String name(List<String> edges) {
        return edges.contains("") ? "every edge" : EdgeGroupText.brief(edges);
    }
}
