package dev.drover.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.GatewayLocator;
import dev.drover.cli.install.BundledManifests;
import dev.drover.cli.install.HubInstaller;
import dev.drover.cli.join.AgentFiles;
import dev.drover.cli.join.HubAddress;
import dev.drover.cli.join.PullJoinOperation;
import dev.drover.cli.output.FleetOverview;
import dev.drover.cli.output.OverviewTables;
import dev.drover.cli.terminal.LauncherInfo;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.core.TransportType;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.config.EdgeKubeconfig;
import dev.drover.kube.config.HubKubeconfig;
import dev.drover.sandbox.BackgroundSandbox;
import dev.drover.sandbox.BackgroundSandbox.RunningCluster;
import dev.drover.sandbox.BackgroundSandbox.RunningSandbox;
import dev.drover.sandbox.ClusterVersions;
import dev.drover.sandbox.ConditionWaiter;
import dev.drover.sandbox.Ports;
import dev.drover.sandbox.SandboxGateway;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Runs the steps of {@code drover demo}. Each step prints the command that a user would type, and its result. */
final class DemoScript {
    static final String DROVER = "drover";

    private static final String AGENT = "agent";
    private static final Map<String, String> LABELS = Map.of("region", "eu");
    private static final String EXAMPLE = "shop.yaml";
    private static final String WEB = ApiPaths.object("apps/v1", "deployments", "shop", "web");
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private final BackgroundSandbox sandbox;
    private final Terminal terminal;
    private final Terminal detail;
    private final Class<?> mainClass;
    private int steps;
    private boolean hasAgent;

    DemoScript(BackgroundSandbox sandbox, Terminal terminal, Class<?> mainClass) {
        this.mainClass = mainClass;
        this.sandbox = sandbox;
        this.terminal = terminal;
        this.detail = terminal.indented();
    }

    RunningSandbox show(ClusterVersions versions) {
        step("Start a hub and two edges");
        List<String> words = new ArrayList<>(List.of("$ drover sandbox up"));
        words.addAll(versions.choices());
        detail.line(String.join(" " + SandboxOptions.Versions.FLAG + " ", words));
        RunningSandbox fleet = sandbox.up(2, versions, detail::line);
        try (BlockingKubeClient hub = connect(fleet.hub())) {
            runDrover(fleet, hub);
            join(fleet, hub);
            deliver(fleet, hub);
            drain(fleet, hub);
        }
        return fleet;
    }

    private void runDrover(RunningSandbox fleet, BlockingKubeClient hub) {
        step("Run Drover against the hub");
        detail.line("$ drover install");
        new HubInstaller(hub).install(detail);
        detail.line("$ . " + sandbox.gatewayScript().getFileName());
        detail.line("$ drover run &");
        String port = Ports.free(1).get(0).toString();
        String kubeconfig = fleet.hub().kubeconfig().toString();
        SandboxGateway gateway = sandbox.gateway().orElseThrow();
        List<String> arguments = new ArrayList<>(List.of("run", "--kubeconfig", kubeconfig, "--http-port", port));
        arguments.addAll(gateway.flags());
        sandbox.spawn(DROVER, mainClass, arguments);
        URI address = URI.create("http://" + Ports.LOOPBACK + ":" + port);
        HttpClient http = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        await("Drover to be ready", hub, () -> isOk(http, address.resolve("/readyz")));
        detail.line("Drover is ready, with the fleet page at " + address.resolve("/") + " and the gateway at "
                + gateway.url());
    }

    private void join(RunningSandbox fleet, BlockingKubeClient hub) {
        RunningCluster pushed = fleet.edges().get(0);
        RunningCluster pulling = fleet.edges().get(1);
        step("Join the edges: Drover dials " + pushed.name() + ", and the agent of " + pulling.name()
                + " dials Drover");
        detail.line("$ drover join " + pushed.name() + " --label region=eu --edge-kubeconfig "
                + pushed.kubeconfig().getFileName());
        String kubeconfig = EdgeKubeconfig.selfContained(pushed.kubeconfig(), Optional.empty());
        new EdgeClusterClient(hub, pushed.name()).join(Map.of("kubeconfig", kubeconfig), LABELS);
        startAgent(pulling, hub);
        Callable<Boolean> edgesReady = () -> FleetOverview.read(hub).edges().stream()
                .allMatch(edge -> edge.ready().isTrue());
        await("the edges to be ready", hub, edgesReady);
        detail.line(pushed.name() + " is ready by push, and " + pulling.name() + " behind the gateway");
    }

    private void startAgent(RunningCluster edge, BlockingKubeClient hub) {
        Path file = sandbox.privateFile("agent.kubeconfig");
        detail.line("$ drover join " + edge.name() + " --label region=eu --pull --gateway --agent-kubeconfig "
                + file.getFileName());
        HubAddress gateway = HubAddress.ofGateway(new GatewayLocator(hub).published(), null);
        String token = new PullJoinOperation(hub, edge.name(), TransportType.GATEWAY)
                .join(LABELS, false)
                .token()
                .value();
        AgentFiles.Destinations.prepare(file, null, new PrintWriter(Writer.nullWriter()))
                .write(new AgentFiles(edge.name(), gateway, token, AgentFiles.image(null)));
        detail.line("$ drover agent " + edge.name() + " --kubeconfig " + file.getFileName() + " --edge-kubeconfig "
                + edge.kubeconfig().getFileName() + " &");
        List<String> arguments = new ArrayList<>(List.of("agent", edge.name(), "--http-port", "0"));
        arguments.addAll(List.of(
                "--kubeconfig",
                file.toString(),
                "--edge-kubeconfig",
                edge.kubeconfig().toString()));
        sandbox.spawn(AGENT, mainClass, arguments);
        hasAgent = true;
    }

    private void deliver(RunningSandbox fleet, BlockingKubeClient hub) {
        step("Apply a shop to the hub, with a Propagation that sends it to every edge in region=eu");
        detail.line("$ kubectl apply -f " + LauncherInfo.current().example(EXAMPLE));
        for (JsonNode object : BundledManifests.read("examples/" + EXAMPLE)) {
            hub.call(ApiRequest.create(BundledManifests.collection(object), object));
            ObjectKey key = ObjectKey.of(object);
            detail.line(key.kind().name() + " " + key.name() + " created");
        }
        step("The edges run it, and their status comes back to the hub");
        await("the shop to be ready on both edges", hub, () -> isReadyOn(2, hub));
        showFleet(fleet, hub);
        detail.blank();
        detail.line("The hub runs no pods. It shows the weakest edge, so 2/2 there means 2/2 everywhere.");
    }

    private void drain(RunningSandbox fleet, BlockingKubeClient hub) {
        String name = fleet.edges().get(1).name();
        step("Drain " + name + ": its copies are withdrawn, and the shop stays open on the other edge");
        detail.line("$ drover drain " + name + " --wait");
        EdgeClusterClient edge = new EdgeClusterClient(hub, name);
        edge.drain();
        edge.awaitDrained(TIMEOUT);
        await("the shop to be ready on one edge", hub, () -> isReadyOn(1, hub));
        detail.line(name + " is drained");
        detail.blank();
        showFleet(fleet, hub);
    }

    private void showFleet(RunningSandbox fleet, BlockingKubeClient hub) {
        List<List<String>> rows = OverviewTables.table("CLUSTER", "DEPLOYMENT", "READY");
        rows.add(row(fleet.hub(), hub));
        for (RunningCluster edge : fleet.edges()) {
            try (BlockingKubeClient client = connect(edge)) {
                rows.add(row(edge, client));
            }
        }
        detail.table(rows);
        detail.blank();
        detail.line("$ drover status");
        OverviewTables.print(FleetOverview.read(hub), detail);
    }

    private static List<String> row(RunningCluster cluster, BlockingKubeClient client) {
        ObjectNode web = client.find(WEB).orElse(null);
        if (web == null) {
            return List.of(cluster.name(), "(none)", "-");
        }
        int ready = web.at("/status/readyReplicas").asInt();
        int desired = web.at("/spec/replicas").asInt();
        return List.of(cluster.name(), "shop/web", ready + "/" + desired);
    }

    private static boolean isReadyOn(int edges, BlockingKubeClient hub) {
        JsonNode web = hub.call(ApiRequest.get(WEB));
        int ready = web.at("/status/readyReplicas").asInt();
        return ready == web.at("/spec/replicas").asInt()
                && FleetOverview.read(hub).policies().stream()
                        .allMatch(policy ->
                                policy.ready().isTrue() && policy.clusters().size() == edges);
    }

    private static boolean isOk(HttpClient http, URI address) throws InterruptedException {
        HttpRequest request =
                HttpRequest.newBuilder(address).timeout(Duration.ofSeconds(5)).build();
        try {
            return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
        } catch (IOException notYet) {
            return false;
        }
    }

    private void await(String what, BlockingKubeClient hub, Callable<Boolean> condition) {
        boolean inTime = ConditionWaiter.until(TIMEOUT, () -> {
            if (!sandbox.isRunning(DROVER)) {
                throw new DroverException("the demo's Drover ended: " + sandbox.lastLogLine(DROVER));
            }
            if (hasAgent && !sandbox.isRunning(AGENT)) {
                throw new DroverException("the demo's agent ended: " + sandbox.lastLogLine(AGENT));
            }
            return condition.call();
        });
        if (!inTime) {
            OverviewTables.print(FleetOverview.read(hub), detail);
            throw new DroverException("the demo waited " + TIMEOUT.toMinutes() + " minutes in vain for " + what
                    + "; Drover's log ends: " + sandbox.lastLogLine(DROVER));
        }
    }

    private static BlockingKubeClient connect(RunningCluster cluster) {
        return new BlockingKubeClient(
                cluster.name(), HubKubeconfig.load(Optional.of(cluster.kubeconfig()), Optional.empty(), Map.of()));
    }

    private void step(String title) {
        if (steps > 0) {
            terminal.blank();
        }
        terminal.line(++steps + ". " + title);
    }
}
