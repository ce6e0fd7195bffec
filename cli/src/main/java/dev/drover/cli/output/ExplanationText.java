package dev.drover.cli.output;

import static java.util.stream.Collectors.groupingBy;

import dev.drover.cli.terminal.Terminal;
import dev.drover.preview.explain.PlacementExplanation;
import dev.drover.preview.explain.PlacementExplanation.EdgePlacement;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints the tables of {@code drover explain}. In a large fleet, edges with the same outcome share a row. */
public final class ExplanationText {
    private static final int MAX_ROWS = 20;
    private static final int MAX_POLICIES = 10;

    private record Outcome(boolean wanted, String why, String state) {}

    private ExplanationText() {}

    public static void print(PlacementExplanation explanation, Terminal terminal) {
        List<EdgePlacement> edges = explanation.clusters().stream()
                .sorted(Comparator.comparing(EdgePlacement::cluster, EdgeGroupText.ORDER))
                .toList();
        long wanted = edges.stream().filter(EdgePlacement::wanted).count();
        String verdict = explanation.excluded().isEmpty()
                ? " goes to " + wanted + " of " + EdgeGroupText.count(edges.size())
                : " is never selected, since " + explanation.excluded();
        terminal.line(explanation.object() + verdict + ".");
        if (!edges.isEmpty()) {
            terminal.blank();
            terminal.table(rows(edges));
        }
        List<PlacementExplanation.RuledOut> vetoes = explanation.ruledOut();
        if (!vetoes.isEmpty()) {
            List<List<String>> rows = OverviewTables.table("POLICY", "RULED OUT BY", "MESSAGE");
            vetoes.stream()
                    .limit(MAX_POLICIES)
                    .forEach(veto -> rows.add(OverviewTables.row(veto.policy(), veto.field(), veto.message())));
            terminal.blank();
            terminal.table(rows);
        }
        if (vetoes.size() > MAX_POLICIES) {
            terminal.line("and " + (vetoes.size() - MAX_POLICIES) + " more, which -o json lists");
        }
    }

    private static List<List<String>> rows(List<EdgePlacement> edges) {
        Function<EdgePlacement, Outcome> outcome = edge -> new Outcome(edge.wanted(), edge.why(), edge.state());
        Collection<List<EdgePlacement>> groups = edges.size() <= MAX_ROWS
                ? edges.stream().map(List::of).toList()
                : edges.stream()
                        .collect(groupingBy(outcome, LinkedHashMap::new, Collectors.toList()))
                        .values();
        List<List<String>> rows = OverviewTables.table("EDGE", "GOES THERE", "STATE", "WHY", "MESSAGE");
        for (List<EdgePlacement> group : groups) {
            EdgePlacement first = group.get(0);
            List<String> names = group.stream().map(EdgePlacement::cluster).toList();
            String wanted = first.wanted() ? "yes" : "no";
            String message = EdgeGroupText.message(group, EdgePlacement::cluster, EdgePlacement::message);
            rows.add(OverviewTables.row(EdgeGroupText.brief(names), wanted, first.state(), first.why(), message));
        }
        return rows;
    }
}
