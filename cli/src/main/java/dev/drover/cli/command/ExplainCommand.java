package dev.drover.cli.command;

import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.output.ExplanationText;
import dev.drover.cli.output.OutputOption;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.preview.HubOverlayReader;
import dev.drover.preview.PlacementExplanation;
import dev.drover.preview.PlanResult;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover explain}: shows for each edge whether a hub object is placed there, and why. */
@Command(
        name = "explain",
        description = "Show for each edge whether an object goes there, why, and how its copy is doing.")
public final class ExplainCommand extends HubCommand implements Runnable {
    @Parameters(paramLabel = "KIND/NAME", description = "An object on the hub, as in deployment/web or cm/settings.")
    private String object;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "Its namespace. Default: the context's.")
    private @Nullable String namespace;

    @Option(names = "--edge", paramLabel = "NAME", description = "Show only this edge.")
    private @Nullable String edge;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private OutputOption output;

    @Override
    public void run() {
        String[] parts = object.strip().split("/", -1);
        if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
            throw usageError("'" + object + "' is not KIND/NAME, as in deployment/web -n shop");
        }
        Optional<String> only = Optional.ofNullable(edge);
        only.ifPresent(NameValidator::requireEdge);
        pipeline.dryRun(options, (hub, preview) -> {
            only.ifPresent(name -> new EdgeClusterClient(hub, name).read());
            HubOverlayReader reader = preview.hubReader();
            List<ObjectKey> keys = reader.kindsNamed(parts[0]).stream()
                    .map(kind -> reader.key(kind, hub.namespace(namespace), parts[1]))
                    .toList();
            if (keys.isEmpty()) {
                throw new DroverException(
                        "the hub has no kind '" + parts[0] + "'; `kubectl api-resources` lists those it has");
            }
            PlanResult whole = preview.plan();
            PlanResult plan = only.map(whole::onEdge).orElse(whole);
            PlacementExplanation explanation = preview.explain(choose(keys, reader, whole), plan);
            PlacementExplanation shown = only.map(explanation::onEdge).orElse(explanation);
            output.print(shown, terminal -> ExplanationText.print(shown, terminal));
            output.printWarnings(plan);
        });
    }

    /** Picks the object, as kinds of several groups may share a name. A deleted object counts while it has a copy. */
    private static ObjectKey choose(List<ObjectKey> keys, HubOverlayReader reader, PlanResult plan) {
        Predicate<ObjectKey> exists =
                key -> reader.find(key).isPresent() || !plan.copiesOf(key).isEmpty();
        List<ObjectKey> known = keys.stream().filter(exists).toList();
        if (known.isEmpty()) {
            throw new DroverException("the hub has no " + keys.get(0) + "; check the name"
                    + (keys.get(0).isNamespaced() ? " and -n" : ""));
        }
        if (known.size() > 1) {
            List<String> names =
                    known.stream().map(key -> key.kind() + "/" + key.name()).toList();
            throw new DroverException(
                    "several kinds have an object of this name; use one of " + MessageText.firstFew(names));
        }
        return known.get(0);
    }
}
