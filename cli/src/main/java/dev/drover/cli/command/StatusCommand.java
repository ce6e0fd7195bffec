package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.output.CopyStatusRow;
import dev.drover.cli.output.FleetOverview;
import dev.drover.cli.output.OutputOption;
import dev.drover.cli.output.OverviewTables;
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
    @Option(
            names = "--edge",
            paramLabel = "NAME",
            description = "Show each copy on this edge. Give --set and --routes as `run` has them.")
    @Nullable
    String edge;

    @Mixin
    PipelineOptions pipeline;

    @Mixin
    OutputOption output;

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
            List<CopyStatusRow> copies = preview.withPodDiagnoses(plan.copies()).stream()
                    .map(copyPlan -> CopyStatusRow.of(copyPlan, dialects))
                    .toList();
            output.print(copies, terminal -> {
                if (!copies.isEmpty()) {
                    CopyStatusRow.print(copies, terminal);
                } else if (plan.unknowns().isEmpty()) {
                    terminal.line(name + " holds no copy, and no policy sends it one.");
                } else {
                    terminal.line("No copy is known to be on " + name + ".");
                }
            });
            output.printWarnings(plan);
        });
    }
}
