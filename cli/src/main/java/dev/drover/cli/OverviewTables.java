package dev.drover.cli;

import dev.drover.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Prints an {@link Overview} for people: edges, policies, and then whatever is wrong with either. */
final class OverviewTables {
    private OverviewTables() {}

    static void print(Overview overview, Terminal terminal) {
        if (overview.edges().isEmpty()) {
            terminal.line("No edges. Add one with `drover join`.");
        } else {
            terminal.table(edges(overview));
        }
        terminal.blank();
        if (overview.policies().isEmpty()) {
            terminal.line("No policies. Apply a Propagation; "
                    + Installation.current().examples() + " has some.");
        } else {
            terminal.table(policies(overview));
        }
        List<List<String>> problems = problems(overview);
        if (problems.size() > 1) {
            terminal.blank();
            terminal.table(problems);
        }
    }

    private static List<List<String>> edges(Overview overview) {
        boolean hasAgents =
                overview.edges().stream().anyMatch(edge -> edge.mode().equals("pull"));
        List<List<String>> rows = hasAgents
                ? table("EDGE", "READY", "STATE", "VERSION", "MODE", "AGENT", "LABELS")
                : table("EDGE", "READY", "STATE", "VERSION", "LABELS");
        for (Overview.Edge edge : overview.edges()) {
            String labels = edge.labels().entrySet().stream()
                    .map(label -> label.getKey() + "=" + label.getValue())
                    .collect(Collectors.joining(","));
            List<String> cells =
                    new ArrayList<>(row(edge.name(), edge.ready().status(), edge.state(), edge.kubernetesVersion()));
            if (hasAgents) {
                cells.addAll(row(edge.mode(), edge.agentVersion()));
            }
            cells.addAll(row(labels));
            rows.add(cells);
        }
        return rows;
    }

    private static List<List<String>> policies(Overview overview) {
        List<List<String>> rows = table("POLICY", "READY", "COPIES APPLIED", "COPIES READY", "EDGES");
        for (Overview.Policy policy : overview.policies()) {
            Overview.Copies copies = policy.copies();
            rows.add(row(
                    policy.title(),
                    policy.ready().status(),
                    copies.applied() + "/" + copies.desired(),
                    copies.ready() + "/" + copies.desired(),
                    Text.few(policy.clusters())));
        }
        return rows;
    }

    private static List<List<String>> problems(Overview overview) {
        List<List<String>> rows = table("PROBLEM", "POLICY", "EDGE", "OBJECT", "MESSAGE");
        for (Overview.Edge edge : overview.edges()) {
            if (!edge.ready().isTrue()) {
                rows.add(row(
                        edge.ready().reason(), "", edge.name(), "", edge.ready().message()));
            }
            edge.problems()
                    .forEach(each -> rows.add(row(each.reason(), "", edge.name(), each.object(), each.message())));
        }
        for (Overview.Policy policy : overview.policies()) {
            // Where there are problems, the condition only sums them up, unless it names a mistake in the policy.
            boolean isInvalid = policy.ready().reason().equals("Invalid");
            if (!policy.ready().isTrue() && (policy.problems().isEmpty() || isInvalid)) {
                rows.add(row(
                        policy.ready().reason(),
                        policy.title(),
                        "",
                        "",
                        policy.ready().message()));
            }
            for (Overview.Problem each : policy.problems()) {
                rows.add(row(each.reason(), policy.title(), each.cluster(), each.object(), each.message()));
            }
        }
        return rows;
    }

    static List<List<String>> table(String... headings) {
        return new ArrayList<>(List.of(List.of(headings)));
    }

    static List<String> row(String... cells) {
        return List.of(cells).stream().map(cell -> cell.isEmpty() ? "-" : cell).toList();
    }
}
