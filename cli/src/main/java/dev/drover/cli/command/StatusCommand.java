package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.output.FleetOverview;
import dev.drover.cli.output.OutputOption;
import dev.drover.cli.output.OverviewTables;
import dev.drover.core.CopyKey;
import dev.drover.core.MessageText;
import dev.drover.preview.CopyPlan;
import dev.drover.preview.PlanResult;
import dev.drover.spi.DialectSet;
import java.util.List;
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

    @Override
    public void run() {
        if (edge != null) {
            showCopies(edge);
            return;
        }
        try (BlockingKubeClient hub = options.connect()) {
            FleetOverview overview = FleetOverview.read(hub);
            output.print(overview, terminal -> OverviewTables.print(overview, terminal));
        }
    }

    private void showCopies(String name) {
        NameValidator.requireEdge(name);
        pipeline.dryRun(options, (hub, preview) -> {
            new EdgeClusterClient(hub, name).read();
            PlanResult plan = preview.plan().onEdge(name);
            DialectSet dialects = DialectSet.builtIn();
            List<CopyRow> copies = preview.withPodDiagnoses(plan.copies()).stream()
                    .map(copyPlan -> row(copyPlan, dialects))
                    .toList();
            output.print(copies, terminal -> {
                if (!copies.isEmpty()) {
                    List<List<String>> rows = OverviewTables.table("OBJECT", "STATE", "POLICIES", "MESSAGE");
                    copies.forEach(copy -> rows.add(OverviewTables.row(
                            copy.object(), copy.state(), MessageText.firstFew(copy.policies()), copy.message())));
                    terminal.table(rows);
                } else if (plan.unknowns().isEmpty()) {
                    terminal.line(name + " holds no copy, and no policy sends it one.");
                } else {
                    terminal.line("No copy is known to be on " + name + ".");
                }
            });
            output.printWarnings(plan);
        });
    }

    private static CopyRow row(CopyPlan plan, DialectSet dialects) {
        CopyKey copy = plan.copy();
        List<String> policies = plan.policies().stream().map(dialects::nameOf).toList();
        return new CopyRow(copy.edge(), copy.object().toString(), plan.state(), policies, plan.message());
    }
}
