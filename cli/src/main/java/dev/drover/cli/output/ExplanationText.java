package dev.drover.cli.output;

import dev.drover.cli.terminal.Terminal;
import dev.drover.preview.PlacementExplanation;
import dev.drover.preview.PlacementExplanation.EdgePlacement;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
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
        terminal.line(explanation.object()
                + (explanation.excluded().isEmpty()
                        ? " goes to " + wanted + " of " + EdgeGroupText.count(edges.size())
                        : " is never selected, since " + explanation.excluded())
                + ".");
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
        Collection<List<EdgePlacement>> groups = edges.size() <= MAX_ROWS
                ? edges.stream().map(List::of).toList()
                : edges.stream()
                        .collect(Collectors.groupingBy(
                                edge -> new Outcome(edge.wanted(), edge.why(), edge.state()),
                                LinkedHashMap::new,
                                Collectors.toList()))
                        .values();
        List<List<String>> rows = OverviewTables.table("EDGE", "GOES THERE", "STATE", "WHY", "MESSAGE");
        for (List<EdgePlacement> group : groups) {
            EdgePlacement first = group.get(0);
            rows.add(OverviewTables.row(
                    EdgeGroupText.brief(
                            group.stream().map(EdgePlacement::cluster).toList()),
                    first.wanted() ? "yes" : "no",
                    first.state(),
                    first.why(),
                    EdgeGroupText.message(group, EdgePlacement::cluster, EdgePlacement::message)));
        }
        return rows;
    }
}
