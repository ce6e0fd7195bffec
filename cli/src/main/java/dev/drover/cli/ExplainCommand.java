package dev.drover.cli;

import dev.drover.forecast.Explanation;
import dev.drover.forecast.Forecast;
import dev.drover.forecast.Reading;
import dev.drover.model.DroverException;
import dev.drover.model.ObjectKey;
import dev.drover.model.Text;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "explain",
        description = "Show for each edge whether an object goes there, why, and how its copy is doing.")
final class ExplainCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Parameters(paramLabel = "KIND/NAME", description = "An object on the hub, as in deployment/web or cm/settings.")
    String object;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "Its namespace. Default: the context's.")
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
        String[] parts = object.strip().split("/", -1);
        if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
            throw new ParameterException(
                    command.commandLine(), "'" + object + "' is not KIND/NAME, as in deployment/web -n shop");
        }
        Optional<String> only = Optional.ofNullable(edge);
        only.ifPresent(Names::requireEdge);
        pipeline.dryRun(options, (hub, dry) -> {
            only.ifPresent(name -> new EdgeCluster(hub, name).read());
            Reading reading = dry.reading();
            List<ObjectKey> keys = reading.kindsCalled(parts[0]).stream()
                    .map(kind -> reading.key(kind, hub.namespace(namespace), parts[1]))
                    .toList();
            if (keys.isEmpty()) {
                throw new DroverException(
                        "the hub has no kind '" + parts[0] + "'; `kubectl api-resources` lists those it has");
            }
            Forecast whole = dry.forecast();
            Forecast forecast = only.map(whole::on).orElse(whole);
            Explanation explanation = reading.explain(choose(keys, reading, whole), forecast);
            Explanation shown = only.map(explanation::on).orElse(explanation);
            output.print(shown, terminal -> ExplanationText.print(shown, terminal));
            output.qualify(forecast);
        });
    }

    /** Kinds of several groups may go by one word. An object that has left the hub counts while it has a copy. */
    private static ObjectKey choose(List<ObjectKey> keys, Reading reading, Forecast forecast) {
        List<ObjectKey> known = keys.stream()
                .filter(key ->
                        reading.find(key).isPresent() || !forecast.of(key).isEmpty())
                .toList();
        if (known.isEmpty()) {
            throw new DroverException("the hub has no " + keys.get(0) + "; check the name"
                    + (keys.get(0).isNamespaced() ? " and -n" : ""));
        }
        if (known.size() > 1) {
            throw new DroverException("several kinds have an object of this name; use one of "
                    + Text.few(known.stream()
                            .map(key -> key.kind() + "/" + key.name())
                            .toList()));
        }
        return known.get(0);
    }
}
