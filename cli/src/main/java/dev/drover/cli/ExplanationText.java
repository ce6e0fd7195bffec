package dev.drover.cli;

import dev.drover.forecast.Explanation;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Prints an {@link Explanation} for people. In a large fleet, edges that fare alike share a row. */
final class ExplanationText {
    private static final int MOST_ROWS = 20;
    private static final int MOST_POLICIES = 10;

    private record Fate(boolean wanted, String why, String state) {}

    private ExplanationText() {}

    static void print(Explanation explanation, Terminal terminal) {
        List<Explanation.Destination> edges = explanation.clusters().stream()
                .sorted(Comparator.comparing(Explanation.Destination::cluster, EdgeNames.ORDER))
                .toList();
        long wanted = edges.stream().filter(Explanation.Destination::wanted).count();
        terminal.line(explanation.object()
                + (explanation.excluded().isEmpty()
                        ? " goes to " + wanted + " of " + EdgeNames.count(edges.size())
                        : " is never selected, since " + explanation.excluded())
                + ".");
        if (!edges.isEmpty()) {
            terminal.blank();
            terminal.table(rows(edges));
        }
        List<Explanation.Veto> vetoes = explanation.ruledOut();
        if (!vetoes.isEmpty()) {
            List<List<String>> rows = OverviewTables.table("POLICY", "RULED OUT BY", "MESSAGE");
            vetoes.stream()
                    .limit(MOST_POLICIES)
                    .forEach(veto -> rows.add(OverviewTables.row(veto.policy(), veto.field(), veto.message())));
            terminal.blank();
            terminal.table(rows);
        }
        if (vetoes.size() > MOST_POLICIES) {
            terminal.line("and " + (vetoes.size() - MOST_POLICIES) + " more, which -o json lists");
        }
    }

    private static List<List<String>> rows(List<Explanation.Destination> edges) {
        Collection<List<Explanation.Destination>> groups = edges.size() <= MOST_ROWS
                ? edges.stream().map(List::of).toList()
                : edges.stream()
                        .collect(Collectors.groupingBy(
                                edge -> new Fate(edge.wanted(), edge.why(), edge.state()),
                                LinkedHashMap::new,
                                Collectors.toList()))
                        .values();
        List<List<String>> rows = OverviewTables.table("EDGE", "GOES THERE", "STATE", "WHY", "MESSAGE");
        for (List<Explanation.Destination> group : groups) {
            Explanation.Destination first = group.get(0);
            rows.add(OverviewTables.row(
                    EdgeNames.brief(
                            group.stream().map(Explanation.Destination::cluster).toList()),
                    first.wanted() ? "yes" : "no",
                    first.state(),
                    first.why(),
                    Messages.of(group, Explanation.Destination::cluster, Explanation.Destination::message)));
        }
        return rows;
    }
}
