package dev.drover.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.drover.forecast.Forecast;
import dev.drover.forecast.Manifest;
import dev.drover.forecast.Prospect;
import dev.drover.model.DroverException;
import dev.drover.model.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "plan",
        description = "Show what is pending on each edge, or what applying a file would change. Writes nothing.")
final class PlanCommand implements Runnable {
    /** The names of the fields are those of {@code plan -o json}. */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record Step(String cluster, String object, String action, String reason, String message) {}

    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description = "Manifests in YAML or JSON: a file, a folder, or - for standard input. May be repeated.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = {"-R", "--recursive"},
            description = "Also read the folders inside a folder.")
    boolean isRecursive;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "For manifests that name none. Default: the context's.")
    @Nullable
    String namespace;

    @Option(names = "--edge", paramLabel = "NAME", description = "Show only this edge.")
    @Nullable
    String edge;

    @Mixin
    PipelineOptions pipeline;

    @Mixin
    Output output;

    @Override
    public void run() {
        Optional<String> only = Optional.ofNullable(edge);
        only.ifPresent(Names::requireEdge);
        List<Manifest> manifests = new ManifestFiles(System.in, isRecursive).read(files);
        pipeline.dryRun(options, (hub, dry) -> {
            dry.reading().stage(manifests, hub.namespace(namespace), hub.server());
            only.filter(name -> !dry.reading().hasEdge(name)).ifPresent(name -> new EdgeCluster(hub, name).read());
            Forecast whole = dry.forecast();
            Forecast forecast = only.map(whole::on).orElse(whole);
            boolean hasColour = Terminal.hasColour(Drover.env(command));
            output.print(steps(forecast), terminal -> new PlanText(terminal, hasColour).print(forecast));
            output.remark(dry.reading().unsent());
            output.qualify(forecast);
            requireComplete(forecast);
        });
    }

    private static void requireComplete(Forecast forecast) {
        List<String> unread = forecast.doubts().stream()
                .filter(Forecast.Doubt::isReadFailure)
                .map(doubt -> doubt.edge().isEmpty() ? "the hub" : doubt.edge())
                .distinct()
                .toList();
        if (!unread.isEmpty()) {
            throw new DroverException("the plan is incomplete, since " + Text.few(unread)
                    + " could not be read in full; `drover status` shows the state of each edge");
        }
    }

    private static List<Step> steps(Forecast forecast) {
        return forecast.prospects().stream()
                .flatMap(each -> step(each).stream())
                .toList();
    }

    /** Empty for a copy that needs no change. */
    private static Optional<Step> step(Prospect prospect) {
        String edge = prospect.copy().edge();
        String object = prospect.copy().object().toString();
        return Optional.ofNullable(prospect.change())
                .map(change -> new Step(edge, object, change.verb().word(), "", ""))
                .or(() -> prospect.obstacle()
                        .map(problem ->
                                new Step(edge, object, "none", problem.reason().word(), problem.message())));
    }
}
