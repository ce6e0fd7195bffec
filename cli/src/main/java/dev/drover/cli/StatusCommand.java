package dev.drover.cli;

import dev.drover.forecast.Forecast;
import dev.drover.model.Dialects;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Show the edges, the policies and their problems; or each copy on one edge.")
final class StatusCommand implements Runnable {
    @Mixin
    HubOptions options;

    @Option(
            names = "--edge",
            paramLabel = "NAME",
            description = "Show each copy on this edge. Give --set and --routes as `run` has them.")
    @Nullable
    String edge;

    @Mixin
    PipelineOptions pipeline;

    @Mixin
    Output output;

    @Override
    public void run() {
        if (edge != null) {
            showCopies(edge);
            return;
        }
        try (Connection hub = options.connect()) {
            Overview overview = Overview.read(hub);
            output.print(overview, terminal -> OverviewTables.print(overview, terminal));
        }
    }

    private void showCopies(String name) {
        Names.requireEdge(name);
        pipeline.dryRun(options, (hub, dry) -> {
            new EdgeCluster(hub, name).read();
            Forecast forecast = dry.forecast().on(name);
            Dialects dialects = Dialects.builtIn();
            List<CopyStatus> copies = dry.reading().withPods(forecast.prospects()).stream()
                    .map(prospect -> CopyStatus.of(prospect, dialects))
                    .toList();
            output.print(copies, terminal -> {
                if (!copies.isEmpty()) {
                    CopyStatus.print(copies, terminal);
                } else if (forecast.doubts().isEmpty()) {
                    terminal.line(name + " holds no copy, and no policy sends it one.");
                } else {
                    terminal.line("No copy is known to be on " + name + ".");
                }
            });
            output.qualify(forecast);
        });
    }
}
