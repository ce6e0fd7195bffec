package dev.drover.cli.command;

import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.hub.TimeoutOption;
import dev.drover.cli.output.EdgeGroupText;
import dev.drover.cli.read.DocumentFormat;
import dev.drover.cli.read.EdgeAccess;
import dev.drover.cli.read.EdgeObjectReader;
import dev.drover.cli.read.FleetReader;
import dev.drover.cli.read.ObjectPrinter;
import dev.drover.cli.read.ObjectQuery;
import dev.drover.cli.read.TableFormat;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.placement.rules.LabelSelectorText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover get}: lists the edges' own objects, as {@code kubectl get} does for one cluster. */
@Command(name = "get", description = "List objects on the edges, as kubectl get does, with a column for the edge.")
public final class GetCommand extends EdgeReadCommand implements Callable<Integer> {
    /** The kinds in Kubernetes' category of that name. */
    private static final String ALL = "pods,replicationcontrollers,services,daemonsets,deployments,replicasets,"
            + "statefulsets,horizontalpodautoscalers,cronjobs,jobs";

    enum Output {
        TEXT,
        WIDE,
        JSON,
        YAML
    }

    @Parameters(
            index = "0",
            paramLabel = "KIND",
            description = "As in pods, deploy, pods,services, all or deployment/web.")
    private String kinds;

    @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "Only the object of this name.")
    private @Nullable String name;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "The namespace. Default: the context's.")
    private @Nullable String namespace;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "List in every namespace.")
    private boolean isInAllNamespaces;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Only objects with these labels.")
    private String labelSelector = "";

    @Option(
            names = "--field-selector",
            paramLabel = "SELECTOR",
            description = "Only objects with these fields, as in status.phase!=Running.")
    private String fieldSelector = "";

    @Option(
            names = "--edge",
            paramLabel = "NAME",
            split = ",",
            description = "Ask this edge. May be repeated. Default: all that you may read.")
    private List<String> edges = new ArrayList<>();

    @Option(names = "--edges", paramLabel = "SELECTOR", description = "Ask the edges with these labels.")
    private @Nullable String edgeSelector;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (the default), wide, json or yaml.")
    private Output output = Output.TEXT;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            defaultValue = "15s",
            converter = TimeoutOption.Time.class,
            description = "How long an edge may be silent. Default: 15s.")
    private Duration timeout;

    @Override
    public Integer call() {
        String[] parts = kinds.strip().split("/", 2);
        String named = parts.length == 2
                ? parts[1]
                : Objects.requireNonNullElse(name, "").strip();
        List<String> words = Stream.of((parts[0].equalsIgnoreCase("all") ? ALL : parts[0]).split(",", -1))
                .distinct()
                .toList();
        validate(words, named, parts.length == 2);
        return withEdges((hub, access) -> {
            String within = isInAllNamespaces ? "" : NameValidator.requireNamespace(hub.namespace(namespace));
            ApiDiscovery discovery = hub.await(DiscoveryClient.of(hub.server()));
            List<EdgeObjectReader> readers = words.stream()
                    .map(word -> new ObjectQuery(word, named, within, labelSelector, fieldSelector))
                    .map(query -> new EdgeObjectReader(query, query.resourceIn(discovery), form(), timeout))
                    .toList();
            List<Optional<String>> paths = readers.stream()
                    .map(each -> each.onHub().map(each.query()::path))
                    .toList();
            return print(access, chooseEdges(access, paths.get(0)), readers);
        });
    }

    private void validate(List<String> words, String named, boolean hasSlash) {
        if (words.contains("") || (hasSlash && (named.isEmpty() || name != null))) {
            throw usageError("'" + kinds + "' is not KIND, KIND NAME or KIND/NAME");
        }
        if (!named.isEmpty() && (isInAllNamespaces || !labelSelector.isEmpty() || !fieldSelector.isEmpty())) {
            throw usageError("a NAME goes with neither -A nor a selector; use --field-selector metadata.name=" + named);
        }
        edges.forEach(NameValidator::requireEdge);
        LabelSelectorText.parse(Objects.requireNonNullElse(edgeSelector, ""));
    }

    private EdgeObjectReader.Form form() {
        if (output == Output.JSON || output == Output.YAML) {
            return EdgeObjectReader.Form.OBJECTS;
        }
        return isInAllNamespaces ? EdgeObjectReader.Form.TABLE_WITH_METADATA : EdgeObjectReader.Form.TABLE;
    }

    private List<String> chooseEdges(EdgeAccess access, Optional<String> path) {
        Set<String> chosen = new TreeSet<>(EdgeGroupText.ORDER);
        chosen.addAll(edges);
        if (edges.isEmpty() || edgeSelector != null) {
            chosen.addAll(access.edges(Objects.requireNonNullElse(edgeSelector, ""), path));
        }
        if (chosen.isEmpty()) {
            throw new DroverException(
                    "there is no edge" + (edgeSelector == null ? "" : " with the labels " + edgeSelector)
                            + " on which this account may read that");
        }
        return List.copyOf(chosen);
    }

    private int print(EdgeAccess access, List<String> chosen, List<EdgeObjectReader> readers) {
        TableFormat.Options table =
                new TableFormat.Options(output == Output.WIDE, isInAllNamespaces, readers.size() > 1);
        ObjectPrinter printer =
                new ObjectPrinter(command.commandLine().getOut(), Terminal.canRedraw(env()), out -> switch (output) {
                    case JSON -> DocumentFormat.json(out);
                    case YAML -> DocumentFormat.yaml(out);
                    case TEXT, WIDE -> new TableFormat(out, table);
                });
        FleetReader fleet = new FleetReader(access, printer);
        List<String> notes = new ArrayList<>();
        boolean isKindUnknown = false;
        for (EdgeObjectReader reader : readers) {
            List<String> lacking = fleet.read(chosen, reader);
            isKindUnknown |= lacking.size() == chosen.size();
            if (!lacking.isEmpty()) {
                notes.add("there is no kind '" + reader.query().kind() + "' on " + EdgeGroupText.brief(lacking));
            }
        }
        ObjectQuery query = readers.get(0).query();
        boolean isEmpty = printer.end() == 0 && !isKindUnknown && !fleet.hasFailures();
        if (isEmpty) {
            boolean hasNamespace = !isInAllNamespaces
                    && readers.get(0).onHub().map(ApiResource::isNamespaced).orElse(true);
            notes.add("found no " + (query.name().isEmpty() ? "objects" : "object named " + query.name())
                    + (hasNamespace ? " in the namespace " + query.namespace() : "") + " on "
                    + EdgeGroupText.brief(chosen));
        }
        notes.addAll(fleet.describeFailures());
        notes.forEach(Terminal.ofErrors(command)::line);
        return fleet.hasFailures() || isKindUnknown || (isEmpty && !query.name().isEmpty())
                ? ExitCode.SOFTWARE
                : ExitCode.OK;
    }
}
