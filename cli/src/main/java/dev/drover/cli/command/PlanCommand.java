package dev.drover.cli.command;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.manifest.ManifestFiles;
import dev.drover.cli.output.OutputOption;
import dev.drover.cli.output.PlanFinding;
import dev.drover.cli.output.PlanSummaryText;
import dev.drover.cli.output.PlanText;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import dev.drover.core.LabelSyntax;
import dev.drover.core.MessageText;
import dev.drover.preview.CopyPlan;
import dev.drover.preview.HelmInput;
import dev.drover.preview.InputManifest;
import dev.drover.preview.PlanResult;
import dev.drover.preview.PlannedChange;
import dev.drover.spi.HelmRelease;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code drover plan}: prints the changes that are pending on each edge, or that given manifests would cause. */
@Command(
        name = "plan",
        description = "Show what is pending on each edge, or what applying a file would change. Writes nothing.")
public final class PlanCommand extends HubCommand implements Callable<Integer> {
    /** The exit code for a plan that holds something that {@code --fail-on} names. */
    private static final int FOUND = 3;

    /** Helm's limit on a release's name. */
    private static final int MAX_RELEASE_NAME = 53;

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

    @Option(
            names = "--helm-release",
            paramLabel = "NS/NAME",
            description = "Take the manifests, from `helm template`, as the whole new content of this release.")
    private @Nullable String helmRelease;

    @Option(names = "--summary", description = "Print one line for each object, and no diffs.")
    private boolean isSummary;

    @Option(
            names = "--fail-on",
            paramLabel = "WHAT",
            description = "Exit with 3 if the plan holds a change, delete or problem. Separate several with commas.")
    private List<String> failOn = new ArrayList<>();

    private int exitCode = ExitCode.OK;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private OutputOption output;

    @Override
    public Integer call() {
        Set<PlanFinding> findings = findings();
        Optional<HelmRelease> release = Optional.ofNullable(helmRelease).map(this::release);
        Optional<String> only = Optional.ofNullable(edge);
        only.ifPresent(NameValidator::requireEdge);
        ManifestFiles reader = release.isPresent()
                ? ManifestFiles.ofChart(System.in, isRecursive)
                : new ManifestFiles(System.in, isRecursive);
        List<InputManifest> manifests = reader.read(files);
        pipeline.dryRun(options, (hub, preview) -> {
            if (release.isPresent()) {
                HelmInput input = new HelmInput(release.get(), manifests, ManifestFiles::parseHelmRecord);
                preview.hubReader().setHelmRelease(input, hub.server());
            } else {
                preview.hubReader().setManifests(manifests, hub.namespace(namespace), hub.server());
            }
            only.filter(name -> !preview.hubReader().hasEdge(name))
                    .ifPresent(name -> new EdgeClusterClient(hub, name).read());
            PlanResult whole = preview.plan();
            PlanResult plan = only.map(whole::onEdge).orElse(whole);
            List<Step> steps = plan.copies().stream().flatMap(PlanCommand::step).toList();
            output.print(steps, terminal -> printText(plan, terminal));
            output.printNotes(preview.unsentObjects());
            output.printNotes(preview.unselectedInput(whole));
            output.printWarnings(plan);
            requireComplete(plan);
            PlanFinding.describe(findings, plan).ifPresent(cause -> {
                Terminal.ofErrors(command).line(cause);
                exitCode = FOUND;
            });
        });
        return exitCode;
    }

    /** Splits the lists itself, since picocli takes a lone comma for an empty list, and the check would never fail. */
    private Set<PlanFinding> findings() {
        Set<PlanFinding> findings = EnumSet.noneOf(PlanFinding.class);
        failOn.stream()
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .map(String::strip)
                .forEach(word -> findings.add(Stream.of(PlanFinding.values())
                        .filter(finding -> finding.word().equalsIgnoreCase(word))
                        .findFirst()
                        .orElseThrow(
                                () -> usageError("--fail-on takes change, delete or problem, not '" + word + "'"))));
        return findings;
    }

    private HelmRelease release(String text) {
        HelmRelease release = HelmRelease.parse(text);
        if (!release.namespace().matches(LabelSyntax.PART)
                || !LabelSyntax.isDomain(release.name())
                || release.name().length() > MAX_RELEASE_NAME) {
            throw usageError("--helm-release takes a release's namespace and name in lower case, as in shop/web, not '"
                    + text + "'");
        }
        if (files.isEmpty()) {
            throw usageError("--helm-release needs the release's manifests; add `-f -` to read them from a pipe");
        }
        if (wasTyped("--namespace") && !release.namespace().equals(namespace)) {
            throw usageError("-n differs from the namespace in --helm-release, which Helm would use; leave -n out");
        }
        return release;
    }

    private void printText(PlanResult plan, Terminal terminal) {
        if (isSummary) {
            PlanSummaryText.print(plan, terminal);
        } else {
            new PlanText(terminal, Terminal.hasColour(env())).print(plan);
        }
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
