package dev.drover.cli.output;

import dev.drover.cli.hub.StatusCondition;
import dev.drover.cli.terminal.LauncherInfo;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.MessageText;
import dev.drover.spi.EdgeListCodec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Prints the tables of {@code drover status}: edges, policies, unfinished rollouts, and then the problems. */
public final class OverviewTables {
    /** How many edges of a large fleet the tables list. */
    private static final int MOST_EDGES_OF_MANY = 100;

    private OverviewTables() {}

    public static void print(FleetOverview overview, Terminal terminal) {
        if (overview.edges().isEmpty()) {
            terminal.line("No edges. Add one with `drover join`.");
        } else {
            printEdges(overview, terminal);
        }
        terminal.blank();
        if (overview.policies().isEmpty()) {
            terminal.line("No policies. Apply a Propagation; "
                    + LauncherInfo.current().examples() + " has some.");
        } else {
            terminal.table(policies(overview));
        }
        printRollouts(overview, terminal);
        printProblems(problems(overview), terminal);
    }

    /** Prints one team's part of the fleet. It has no edges if the account may not read them. */
    public static void printTeam(FleetOverview overview, String namespace, Terminal terminal) {
        if (!overview.edges().isEmpty()) {
            printEdges(overview, terminal);
            terminal.blank();
        }
        if (overview.policies().isEmpty()) {
            terminal.line("No TeamPropagations in the namespace " + namespace + ".");
        } else {
            terminal.table(policies(overview));
        }
        printRollouts(overview, terminal);
        printProblems(problems(overview), terminal);
    }

    private static void printEdges(FleetOverview overview, Terminal terminal) {
        List<FleetOverview.Edge> shown = shownEdges(overview);
        terminal.table(edges(shown));
        if (shown.size() < overview.edges().size()) {
            long ready = overview.edges().stream()
                    .filter(edge -> edge.ready().isTrue())
                    .count();
            terminal.line(ready + " of " + overview.edges().size() + " edges are Ready. These are the worst "
                    + shown.size() + "; `-o json` has all.");
        }
    }

    /** Every edge, or the worst of a large fleet. */
    private static List<FleetOverview.Edge> shownEdges(FleetOverview overview) {
        if (overview.edges().size() <= EdgeListCodec.MOST_NAMED) {
            return overview.edges();
        }

        return overview.edges().stream()
                .sorted(Comparator.comparing(
                                (FleetOverview.Edge edge) -> edge.ready().isTrue())
                        .thenComparing(edge -> edge.problems().isEmpty())
                        .thenComparing(edge -> edge.state().equals("Active")))
                .limit(MOST_EDGES_OF_MANY)
                .toList();
    }

    private static void printRollouts(FleetOverview overview, Terminal terminal) {
        List<List<String>> rows = table("ROLLOUT", "REVISION", "STATE", "MESSAGE");
        for (FleetOverview.Policy policy : overview.policies()) {
            RolloutOverview rollout = policy.rollout();
            if (rollout != null && (rollout.isUnderWay() || rollout.isStopped())) {
                String state = rollout.isStopped() ? rollout.phase().text() : rollout.reason();
                rows.add(row(policy.title(), "" + rollout.revision(), state, rollout.describe(Instant.now())));
            }
        }
        if (rows.size() > 1) {
            terminal.blank();
            terminal.table(rows);
        }
    }

    /** Prints rows of {@link #problemRows} under their headings, if there are any. */
    public static void printProblems(List<List<String>> problems, Terminal terminal) {
        if (!problems.isEmpty()) {
            List<List<String>> rows = table("PROBLEM", "POLICY", "EDGE", "OBJECT", "MESSAGE");
            rows.addAll(problems);
            terminal.blank();
            terminal.table(rows);
        }
    }

    public static List<List<String>> problemRows(String policy, List<FleetOverview.Problem> problems) {
        return problems.stream()
                .map(each -> row(each.reason(), policy, each.cluster(), each.object(), each.message()))
                .toList();
    }

    private static List<List<String>> edges(List<FleetOverview.Edge> edges) {
        boolean hasAgents = edges.stream().anyMatch(edge -> edge.mode().equals("pull"));
        List<List<String>> rows = hasAgents
                ? table("EDGE", "READY", "STATE", "VERSION", "MODE", "AGENT", "LABELS")
                : table("EDGE", "READY", "STATE", "VERSION", "LABELS");
        for (FleetOverview.Edge edge : edges) {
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
            String applied = copies.applied() + "/" + copies.desired();
            String ready = copies.ready() + "/" + copies.desired();
            rows.add(row(
                    policy.title(), policy.ready().status(), applied, ready, MessageText.firstFew(policy.clusters())));
        }
        return rows;
    }

    private static List<List<String>> problems(FleetOverview overview) {
        List<List<String>> rows = new ArrayList<>();
        for (FleetOverview.Edge edge : shownEdges(overview)) {
            StatusCondition ready = edge.ready();
            if (!ready.isTrue()) {
                rows.add(row(ready.reason(), "", edge.name(), "", ready.message()));
            }
            edge.problems()
                    .forEach(each -> rows.add(row(each.reason(), "", edge.name(), each.object(), each.message())));
        }
        for (FleetOverview.Policy policy : overview.policies()) {
            StatusCondition ready = policy.ready();
            // If there are problems, the condition only sums them up, unless it names a mistake in the policy.
            if (!ready.isTrue()
                    && (policy.problems().isEmpty() || ready.reason().equals("Invalid"))) {
                rows.add(row(ready.reason(), policy.title(), "", "", ready.message()));
            }
            rows.addAll(problemRows(policy.title(), policy.problems()));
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
