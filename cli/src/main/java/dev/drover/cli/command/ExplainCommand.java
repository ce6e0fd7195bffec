package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.hub.TeamOption;
import dev.drover.cli.output.ExplanationText;
import dev.drover.cli.output.OutputOption;
import dev.drover.cli.team.TeamExplainer;
import dev.drover.cli.team.TeamSnapshot;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.preview.HubOverlayReader;
import dev.drover.preview.PlanResult;
import dev.drover.preview.explain.PlacementExplanation;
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
        pipeline.dryRun(options, hub -> explainForTeam(hub, parts[0], parts[1]), (hub, preview) -> {
            only.ifPresent(name -> new EdgeClusterClient(hub, name).read());
            HubOverlayReader reader = preview.hubReader();
            List<ObjectKey> keys = keysNamed(reader, parts[0], hub.namespace(namespace), parts[1]);
            PlanResult whole = preview.plan();
            PlanResult plan = only.map(whole::onEdge).orElse(whole);
            ObjectKey key = choose(
                    keys,
                    each -> reader.find(each).isPresent()
                            || !whole.copiesOf(each).isEmpty());
            print(preview.explain(key, plan));
            output.printWarnings(plan);
        });
    }

    /** Answers from the status of a team's policies if the account cannot read the fleet. Returns whether it did. */
    private boolean explainForTeam(BlockingKubeClient hub, String kind, String name) {
        String team = TeamOption.ofRestrictedAccount(hub, namespace).orElse(null);
        if (team == null) {
            return false;
        }
        List<ObjectKey> keys = keysNamed(new HubOverlayReader(hub.server()), kind, team, name).stream()
                .filter(ObjectKey::isNamespaced)
                .toList();
        if (keys.isEmpty()) {
            throw new DroverException("'" + kind + "' is cluster-scoped, so no TeamPropagation sends it,"
                    + " and this account may not read Propagations");
        }
        if (keys.stream().allMatch(key -> BuiltInExclusions.excludes(key.kind()))) {
            throw new DroverException("objects of the kind '" + kind + "' belong to one cluster, and are never sent");
        }
        TeamSnapshot snapshot =
                TeamSnapshot.read(hub, team, keys.stream().map(ObjectKey::kind).toList());
        TeamExplainer explainer = new TeamExplainer(snapshot);
        if (keys.stream().noneMatch(explainer::knows)) {
            keys.forEach(key -> snapshot.requireListed(key.kind()));
        }
        Optional.ofNullable(edge).ifPresent(explainer::requireEdge);
        print(explainer.explain(choose(keys, explainer::knows)));
        output.printNotes(List.of(TeamExplainer.SOURCE_NOTE));
        return true;
    }

    private void print(PlacementExplanation explanation) {
        PlacementExplanation shown = edge == null ? explanation : explanation.onEdge(edge);
        output.print(shown, terminal -> ExplanationText.print(shown, terminal));
    }

    private static List<ObjectKey> keysNamed(HubOverlayReader reader, String kind, String inNamespace, String name) {
        List<Kind> kinds = reader.kindsNamed(kind);
        if (kinds.isEmpty()) {
            throw new DroverException("the hub has no kind '" + kind + "'; `kubectl api-resources` lists those it has");
        }
        return kinds.stream().map(each -> reader.key(each, inNamespace, name)).toList();
    }

    /** Picks the object, as kinds of several groups may share a name. A deleted object counts while it has a copy. */
    private static ObjectKey choose(List<ObjectKey> keys, Predicate<ObjectKey> exists) {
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
