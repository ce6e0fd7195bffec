package dev.drover.cli.team;

import dev.drover.cli.output.FleetOverview;
import dev.drover.cli.team.TeamPolicyReport.CopyOutcome;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.preview.explain.PlacementExplanation;
import dev.drover.preview.explain.PlacementExplanation.EdgePlacement;
import dev.drover.preview.explain.PlacementExplanation.RuledOut;
import dev.drover.preview.explain.SelectionExplainer;
import dev.drover.state.HubQueries;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Tells where a team's objects go. It knows only the edges that the status of the team's policies names. */
public record TeamExplainer(TeamSnapshot snapshot) {
    /** The line to print below an answer. */
    public static final String SOURCE_NOTE =
            "This is what the status of the namespace's TeamPropagations says, as this account may not read the fleet.";

    /** Whether the hub has an object, or a policy reports a problem of its copy. */
    public boolean knows(ObjectKey key) {
        return snapshot.placements().hub().get(key).isPresent()
                || problems().anyMatch(each -> each.object().equals(key.toString()));
    }

    public void requireEdge(String name) {
        if (!edges().contains(name)) {
            throw new DroverException("no TeamPropagation in " + snapshot.namespace() + " has chosen the edge " + name
                    + "; `drover status` lists the edges of each");
        }
    }

    public PlacementExplanation explain(ObjectKey key) {
        HubQueries hub = snapshot.placements().hub();
        SelectionExplainer selection = new SelectionExplainer(snapshot.placements(), key, hub.get(key));
        List<RuledOut> withoutEdges = snapshot.reports().stream()
                .filter(report ->
                        report.objects().contains(key) && report.edges().isEmpty())
                .map(TeamExplainer::notChosen)
                .toList();
        String ifUnselected = snapshot.forbidden().contains(key.kind())
                ? "this account may not list its kind"
                : selection.whyNot(List.of());
        return new PlacementExplanation(
                key.toString(),
                selection.excluded(),
                Stream.concat(selection.ruledOut().stream(), withoutEdges.stream())
                        .toList(),
                edges().stream()
                        .map(edge -> placementOn(key, edge, selection, ifUnselected))
                        .toList());
    }

    /** The copies that the policies send to one edge, and any other with a problem there, by their objects' names. */
    public Map<String, EdgePlacement> copiesOn(String edge) {
        Map<String, EdgePlacement> copies = new LinkedHashMap<>();
        snapshot.reports().stream()
                .filter(report -> report.edges().contains(edge))
                .flatMap(report -> report.objects().stream())
                .distinct()
                .sorted()
                .forEach(key -> copies.put(key.toString(), sent(key, edge, senders(key, edge), List.of())));
        problems()
                .filter(each -> each.cluster().equals(edge))
                .forEach(each -> copies.putIfAbsent(
                        each.object(),
                        new EdgePlacement(edge, false, List.of(), "", List.of(), each.reason(), each.message())));
        return copies;
    }

    private EdgePlacement placementOn(ObjectKey key, String edge, SelectionExplainer selection, String ifUnselected) {
        List<RuledOut> rejections = snapshot.reports().stream()
                .filter(report ->
                        report.objects().contains(key) && !report.edges().contains(edge))
                .map(TeamExplainer::notChosen)
                .toList();
        List<TeamPolicyReport> senders = senders(key, edge);
        if (!senders.isEmpty()) {
            return sent(key, edge, senders, rejections);
        }
        CopyOutcome outcome = snapshot.reports().stream()
                .flatMap(report -> report.problemOf(key.toString(), edge).stream())
                .findFirst()
                .orElse(new CopyOutcome("Absent", ""));
        String why = rejections.isEmpty() ? ifUnselected : selection.whyNot(rejections);
        return new EdgePlacement(edge, false, List.of(), why, rejections, outcome.state(), outcome.message());
    }

    private List<TeamPolicyReport> senders(ObjectKey key, String edge) {
        return snapshot.reports().stream()
                .filter(report ->
                        report.objects().contains(key) && report.edges().contains(edge))
                .toList();
    }

    /** Several policies share one copy, so a problem counts most, and then any policy that knows it to be ready. */
    private EdgePlacement sent(ObjectKey key, String edge, List<TeamPolicyReport> senders, List<RuledOut> rejections) {
        List<CopyOutcome> outcomes =
                senders.stream().map(report -> report.outcomeOf(key, edge)).toList();
        CopyOutcome outcome = senders.stream()
                .flatMap(report -> report.problemOf(key.toString(), edge).stream())
                .findFirst()
                .or(() -> outcomes.stream()
                        .filter(each -> each.state().equals(TeamPolicyReport.READY))
                        .findFirst())
                .orElse(outcomes.get(0));
        Set<ObjectKey> neededBy = snapshot.placements().policyMatches().of(key).neededBy();
        List<String> names = senders.stream()
                .map(report -> report.title() + (neededBy.contains(report.key()) ? " (dependencies)" : ""))
                .toList();
        return new EdgePlacement(
                edge,
                true,
                senders.stream().map(TeamPolicyReport::title).toList(),
                "by " + MessageText.firstFew(names),
                rejections,
                outcome.state(),
                outcome.message());
    }

    private static RuledOut notChosen(TeamPolicyReport report) {
        String cause = report.edges().isEmpty() ? report.ready().message() : "it has not chosen this edge";
        return new RuledOut(report.title(), "clusters", cause);
    }

    private SortedSet<String> edges() {
        SortedSet<String> edges = new TreeSet<>();
        snapshot.reports().forEach(report -> edges.addAll(report.edges()));
        problems().forEach(each -> edges.add(each.cluster()));
        return edges;
    }

    private Stream<FleetOverview.Problem> problems() {
        return snapshot.reports().stream().flatMap(report -> report.problems().stream());
    }
}
