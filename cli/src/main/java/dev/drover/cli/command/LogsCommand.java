package dev.drover.cli.command;

import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.read.LogStream;
import dev.drover.cli.read.ObjectQuery;
import dev.drover.cli.read.PodFinder;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.ApiReader;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover logs}: prints the log of a pod on an edge, or of a workload's worst pod there. */
@Command(name = "logs", description = "Print the log of a pod on an edge, or of a workload's worst pod.")
public final class LogsCommand extends EdgeReadCommand implements Callable<Integer> {
    @Parameters(paramLabel = "KIND/NAME", description = "As in deploy/web or job/migrate. A name alone is a pod's.")
    private String object;

    @Option(names = "--edge", paramLabel = "NAME", required = true, description = "The edge.")
    private String edge;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "Its namespace. Default: the context's.")
    private @Nullable String namespace;

    @Option(
            names = {"-c", "--container"},
            paramLabel = "NAME",
            description = "Default: the container that fails, or else the pod's default.")
    private @Nullable String container;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on printing new lines.")
    private boolean isFollowing;

    @Option(
            names = {"-p", "--previous"},
            description = "Print the log of the container's last run.")
    private boolean isPrevious;

    @Option(names = "--tail", paramLabel = "N", description = "Start with the last N lines. Default: all.")
    private long tail = -1;

    @Override
    public Integer call() {
        String[] parts =
                (object.contains("/") ? object : "pod/" + object).strip().split("/", -1);
        if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
            throw usageError("'" + object + "' is not KIND/NAME, as in deployment/web -n shop");
        }
        NameValidator.requireEdge(edge);
        return withEdges((hub, access) -> {
            ObjectQuery query = new ObjectQuery(
                    parts[0], parts[1], NameValidator.requireNamespace(hub.namespace(namespace)), "", "");
            ApiDiscovery onHub = hub.await(DiscoveryClient.of(hub.server()));
            try {
                return access.read(edge, server -> print(server, query, onHub));
            } catch (DroverException failure) {
                throw new DroverException(edge + ": " + failure.getMessage(), failure);
            }
        });
    }

    private int print(ApiReader server, ObjectQuery query, ApiDiscovery onHub) {
        ApiDiscovery kinds = query.resourceIn(onHub).isPresent()
                ? onHub
                : DiscoveryClient.of(server).join();
        ApiResource resource = query.resourceIn(kinds)
                .filter(found -> found.isNamespaced() && !found.kind().equals(Kind.SECRET))
                .orElseThrow(() -> new DroverException("'" + query.kind() + "' is no kind that has pods"));
        PodFinder.Choice choice = new PodFinder(server, query.namespace()).find(kinds, resource, query.name());
        String chosen = container == null ? choice.container() : container;
        String cause = choice.worst().cause();
        if (!resource.kind().equals(Kind.POD) || !cause.isEmpty()) {
            String among = choice.pods() > 1 ? (cause.isEmpty() ? ", one of " : ", the worst of ") + choice.pods() : "";
            Terminal.ofErrors(command)
                    .line("container " + chosen + " of pod " + choice.name() + among
                            + (cause.isEmpty() ? "" : ": " + cause));
        }
        String path = ApiPaths.object("v1", "pods", query.namespace(), choice.name()) + "/log?container="
                + ApiPaths.escape(chosen)
                + (isFollowing ? "&follow=true" : "")
                + (isPrevious ? "&previous=true" : "")
                + (tail < 0 ? "" : "&tailLines=" + tail);
        ApiResponse end = new LogStream(System.out, Terminal.isTerminal(), isFollowing)
                .copy(server, ApiRequest.get(path).accepting("*/*"));
        if (end.code() != 200) {
            throw new DroverException(end.isOk() ? "the pod is on no node yet, so it has no log" : end.message());
        }
        return ExitCode.OK;
    }
}
