package dev.drover.cli.output;

import dev.drover.cli.terminal.LauncherInfo;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Prints the tables of {@code drover status}: edges, policies, and then the problems of both. */
public final class OverviewTables {
    private OverviewTables() {}

    public static void print(FleetOverview overview, Terminal terminal) {
        if (overview.edges().isEmpty()) {
            terminal.line("No edges. Add one with `drover join`.");
        } else {
            terminal.table(edges(overview));
        }
        terminal.blank();
        if (overview.policies().isEmpty()) {
            terminal.line("No policies. Apply a Propagation; "
                    + LauncherInfo.current().examples() + " has some.");
        } else {
            terminal.table(policies(overview));
        }
        List<List<String>> problems = problems(overview);
        if (problems.size() > 1) {
            terminal.blank();
            terminal.table(problems);
        }
    }

    private static List<List<String>> edges(FleetOverview overview) {
        boolean hasAgents =
                overview.edges().stream().anyMatch(edge -> edge.mode().equals("pull"));
        List<List<String>> rows = hasAgents
                ? table("EDGE", "READY", "STATE", "VERSION", "MODE", "AGENT", "LABELS")
                : table("EDGE", "READY", "STATE", "VERSION", "LABELS");
        for (FleetOverview.Edge edge : overview.edges()) {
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

    private static List<List<String>> policies(FleetOverview overview) {
        List<List<String>> rows = table("POLICY", "READY", "COPIES APPLIED", "COPIES READY", "EDGES");
        for (FleetOverview.Policy policy : overview.policies()) {
            FleetOverview.Copies copies = policy.copies();
            rows.add(row(
                    policy.title(),
                    policy.ready().status(),
                    copies.applied() + "/" + copies.desired(),
                    copies.ready() + "/" + copies.desired(),
                    MessageText.firstFew(policy.clusters())));
        }
        return rows;
    }

    private static List<List<String>> problems(FleetOverview overview) {
        List<List<String>> rows = table("PROBLEM", "POLICY", "EDGE", "OBJECT", "MESSAGE");
        for (FleetOverview.Edge edge : overview.edges()) {
            if (!edge.ready().isTrue()) {
                rows.add(row(
                        edge.ready().reason(), "", edge.name(), "", edge.ready().message()));
            }
            edge.problems()
                    .forEach(each -> rows.add(row(each.reason(), "", edge.name(), each.object(), each.message())));
        }
        for (FleetOverview.Policy policy : overview.policies()) {
            // If there are problems, the condition only sums them up, unless it names a mistake in the policy.
            boolean isInvalid = policy.ready().reason().equals("Invalid");
            if (!policy.ready().isTrue() && (policy.problems().isEmpty() || isInvalid)) {
                rows.add(row(
                        policy.ready().reason(),
                        policy.title(),
                        "",
                        "",
                        policy.ready().message()));
            }
            for (FleetOverview.Problem each : policy.problems()) {
                rows.add(row(each.reason(), policy.title(), each.cluster(), each.object(), each.message()));
            }
        }
        return rows;
    }

    public static List<List<String>> table(String... headings) {
        return new ArrayList<>(List.of(List.of(headings)));
    }

    public static List<String> row(String... cells) {
        return List.of(cells).stream().map(cell -> cell.isEmpty() ? "-" : cell).toList();
    }
}
