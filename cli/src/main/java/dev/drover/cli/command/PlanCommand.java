package dev.drover.cli.command;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.manifest.ManifestFiles;
import dev.drover.cli.output.OutputOption;
import dev.drover.cli.output.PlanText;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.preview.CopyPlan;
import dev.drover.preview.InputManifest;
import dev.drover.preview.PlanResult;
import dev.drover.preview.PlannedChange;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code drover plan}: prints the changes that are pending on each edge, or that given manifests would cause. */
@Command(
        name = "plan",
        description = "Show what is pending on each edge, or what applying a file would change. Writes nothing.")
public final class PlanCommand extends HubCommand implements Runnable {
    /** One entry of {@code plan -o json}. The component names are the JSON field names. */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record Step(String cluster, String object, String action, String reason, String message) {}

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description = "Manifests in YAML or JSON: a file, a folder, or - for standard input. May be repeated.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = {"-R", "--recursive"},
            description = "Also read the folders inside a folder.")
    private boolean isRecursive;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "For manifests that name none. Default: the context's.")
    private @Nullable String namespace;

    @Option(names = "--edge", paramLabel = "NAME", description = "Show only this edge.")
    private @Nullable String edge;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private OutputOption output;

    @Override
    public void run() {
        Optional<String> only = Optional.ofNullable(edge);
        only.ifPresent(NameValidator::requireEdge);
        List<InputManifest> manifests = new ManifestFiles(System.in, isRecursive).read(files);
        pipeline.dryRun(options, (hub, preview) -> {
            preview.hubReader().setManifests(manifests, hub.namespace(namespace), hub.server());
            only.filter(name -> !preview.hubReader().hasEdge(name))
                    .ifPresent(name -> new EdgeClusterClient(hub, name).read());
            PlanResult whole = preview.plan();
            PlanResult plan = only.map(whole::onEdge).orElse(whole);
            boolean hasColour = Terminal.hasColour(env());
            List<Step> steps = plan.copies().stream().flatMap(PlanCommand::step).toList();
            output.print(steps, terminal -> new PlanText(terminal, hasColour).print(plan));
            output.printNotes(preview.unsentObjects());
            output.printWarnings(plan);
            requireComplete(plan);
        });
    }

    private static void requireComplete(PlanResult plan) {
        List<String> unread = plan.unknowns().stream()
                .filter(PlanResult.Unknown::isReadFailure)
                .map(unknown -> unknown.edge().isEmpty() ? "the hub" : unknown.edge())
                .distinct()
                .toList();
        if (!unread.isEmpty()) {
            throw new DroverException("the plan is incomplete, since " + MessageText.firstFew(unread)
                    + " could not be read in full; `drover status` shows the state of each edge");
        }
    }

    /** Empty for a copy that needs no change. */
    private static Stream<Step> step(CopyPlan copyPlan) {
        String edge = copyPlan.copy().edge();
        String object = copyPlan.copy().object().toString();
        PlannedChange change = copyPlan.change();
        return change != null
                ? Stream.of(new Step(edge, object, change.verb().word(), "", ""))
                : copyPlan.blockingProblem().stream()
                        .map(problem ->
                                new Step(edge, object, "none", problem.reason().text(), problem.message()));
    }
}
