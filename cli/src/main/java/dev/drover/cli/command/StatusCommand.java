package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.hub.TeamOption;
import dev.drover.cli.output.FleetOverview;
import dev.drover.cli.output.OutputOption;
import dev.drover.cli.output.OverviewTables;
import dev.drover.cli.team.TeamExplainer;
import dev.drover.cli.team.TeamSnapshot;
import dev.drover.core.CopyKey;
import dev.drover.core.MessageText;
import dev.drover.preview.CopyPlan;
import dev.drover.preview.PlanResult;
import dev.drover.preview.explain.PlacementExplanation.EdgePlacement;
import dev.drover.spi.DialectSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code drover status}: prints the status of the EdgeClusters and policies, or of each copy on one edge. */
@Command(name = "status", description = "Show the edges, the policies and their problems; or each copy on one edge.")
public final class StatusCommand extends HubCommand implements Runnable {
    /** One row of {@code status --edge}. The component names are the field names of {@code -o json}. */
    record CopyRow(String cluster, String object, String state, List<String> policies, String message) {}

    @Option(
            names = "--edge",
            paramLabel = "NAME",
            description = "Show each copy on this edge. Give --set and --routes as `run` has them.")
    private @Nullable String edge;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private OutputOption output;

    @Mixin
    private TeamOption team;

    @Override
    public void run() {
        if (edge != null) {
            NameValidator.requireEdge(edge);
            showCopies(edge);
            return;
        }
        try (BlockingKubeClient hub = options.connect()) {
            String namespace =
                    team.typed(hub).or(() -> team.ofRestrictedAccount(hub)).orElse(null);
            if (namespace == null) {
                FleetOverview overview = FleetOverview.read(hub);
                output.print(overview, terminal -> OverviewTables.print(overview, terminal));
            } else {
                FleetOverview overview = FleetOverview.readTeam(hub, namespace);
                output.print(overview, terminal -> OverviewTables.printTeam(overview, namespace, terminal));
            }
        }
    }

    private void showCopies(String name) {
        pipeline.dryRun(options, hub -> showTeamCopies(hub, name), (hub, preview) -> {
            new EdgeClusterClient(hub, name).read();
            Optional<String> namespace = team.typed(hub);
            PlanResult plan = preview.plan().onEdge(name);
            List<CopyPlan> shown = plan.copies().stream()
                    .filter(each -> namespace
                            .map(each.copy().object().ownNamespace()::equals)
                            .orElse(true))
                    .toList();
            DialectSet dialects = DialectSet.builtIn();
            String where = namespace.map(each -> " in " + each).orElse("");
            print(
                    preview.withPodDiagnoses(shown).stream()
                            .map(copyPlan -> row(copyPlan, dialects))
                            .toList(),
                    plan.unknowns().isEmpty()
                            ? name + " holds no copy" + where + ", and no policy sends it one."
                            : "No copy" + where + " is known to be on " + name + ".");
            output.printWarnings(plan);
        });
    }

    /** Answers from the status of a team's policies if the account cannot read the fleet. Returns whether it did. */
    private boolean showTeamCopies(BlockingKubeClient hub, String name) {
        Optional<TeamSnapshot> found = team.ofRestrictedAccount(hub).map(each -> TeamSnapshot.read(hub, each));
        found.ifPresent(snapshot -> {
            print(
                    new TeamExplainer(snapshot)
                            .copiesOn(name).entrySet().stream()
                                    .map(copy -> row(copy.getKey(), copy.getValue()))
                                    .toList(),
                    "No TeamPropagation in " + snapshot.namespace() + " sends " + name + " a copy.");
            output.printNotes(List.of(TeamExplainer.SOURCE_NOTE));
        });
        return found.isPresent();
    }

    private void print(List<CopyRow> copies, String ifNone) {
        output.print(copies, terminal -> {
            if (copies.isEmpty()) {
                terminal.line(ifNone);
                return;
            }
            List<List<String>> rows = OverviewTables.table("OBJECT", "STATE", "POLICIES", "MESSAGE");
            copies.forEach(copy -> rows.add(OverviewTables.row(
                    copy.object(), copy.state(), MessageText.firstFew(copy.policies()), copy.message())));
            terminal.table(rows);
        });
    }

    private static CopyRow row(String object, EdgePlacement copy) {
        return new CopyRow(copy.cluster(), object, copy.state(), copy.policies(), copy.message());
    }

    private static CopyRow row(CopyPlan plan, DialectSet dialects) {
        CopyKey copy = plan.copy();
        List<String> policies = plan.policies().stream().map(dialects::nameOf).toList();
        return new CopyRow(copy.edge(), copy.object().toString(), plan.state(), policies, plan.message());
    }
}
