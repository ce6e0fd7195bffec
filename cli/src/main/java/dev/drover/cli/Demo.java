package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.EdgeKubeconfig;
import dev.drover.kube.HubKubeconfig;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.DroverException;
import dev.drover.sandbox.BackgroundSandbox;
import dev.drover.sandbox.BackgroundSandbox.Member;
import dev.drover.sandbox.BackgroundSandbox.Running;
import dev.drover.sandbox.ClusterVersions;
import dev.drover.sandbox.Ports;
import dev.drover.sandbox.Waiting;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** The demo's story. Each step prints the command that a user would type, and then what really happened. */
final class Demo {
    static final String DROVER = "drover";

    private static final String EXAMPLE = "shop.yaml";
    private static final String WEB = ApiPaths.object("apps/v1", "deployments", "shop", "web");
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final BackgroundSandbox sandbox;
    private final Terminal terminal;
    private final Terminal detail;
    private int steps;

    Demo(BackgroundSandbox sandbox, Terminal terminal) {
        this.sandbox = sandbox;
        this.terminal = terminal;
        this.detail = terminal.indented();
    }

    Running show(ClusterVersions versions) {
        step("Start a hub and two edges");
        detail.line("$ drover sandbox up"
                + versions.choices().stream()
                        .map(choice -> " " + KubernetesVersionOptions.FLAG + " " + choice)
                        .collect(Collectors.joining()));
        Running fleet = sandbox.up(2, versions, detail::line);
        try (Connection hub = connect(fleet.hub())) {
            runDrover(fleet, hub);
            join(fleet, hub);
            deliver(fleet, hub);
            drain(fleet, hub);
        }
        return fleet;
    }

    private void runDrover(Running fleet, Connection hub) {
        step("Run Drover against the hub");
        detail.line("$ drover install");
        InstallCommand.install(hub, detail);
        detail.line("$ drover run &");
        String port = Ports.free(1).get(0).toString();
        String kubeconfig = fleet.hub().kubeconfig().toString();
        sandbox.spawn(DROVER, Drover.class, List.of("run", "--kubeconfig", kubeconfig, "--http-port", port));
        URI address = URI.create("http://" + Ports.LOOPBACK + ":" + port);
        HttpClient http = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        await("Drover to be ready", hub, () -> answers(http, address.resolve("/readyz")));
        detail.line("Drover is ready, with the fleet page at " + address.resolve("/"));
    }

    private void join(Running fleet, Connection hub) {
        step("Join the edges");
        for (Member edge : fleet.edges()) {
            detail.line("$ drover join " + edge.name() + " --label region=eu --edge-kubeconfig "
                    + edge.kubeconfig().getFileName());
            String kubeconfig = EdgeKubeconfig.selfContained(edge.kubeconfig(), Optional.empty());
            new Edges(hub).join(edge.name(), kubeconfig, Map.of("region", "eu"));
        }
        await(
                "the edges to be ready",
                hub,
                () -> Overview.read(hub).edges().stream()
                        .allMatch(edge -> edge.ready().isTrue()));
        detail.line("Drover reaches both");
    }

    private void deliver(Running fleet, Connection hub) {
        step("Apply a shop to the hub, with a Propagation that sends it to every edge in region=eu");
        detail.line("$ kubectl apply -f " + Installation.current().example(EXAMPLE));
        for (JsonNode object : Manifests.read("examples/" + EXAMPLE)) {
            hub.call(Request.create(Manifests.collection(object), object));
            detail.line(object.path("kind").asText() + " "
                    + object.at("/metadata/name").asText() + " created");
        }
        step("The edges run it, and their status comes back to the hub");
        await("the shop to be ready on both edges", hub, () -> isReadyOn(2, hub));
        showFleet(fleet, hub);
        detail.blank();
        detail.line("The hub runs no pods. It shows the weakest edge, so 2/2 there means 2/2 everywhere.");
    }

    private void drain(Running fleet, Connection hub) {
        String name = fleet.edges().get(1).name();
        step("Drain " + name + ": its copies are withdrawn, and the shop stays open on the other edge");
        detail.line("$ drover drain " + name + " --wait");
        Edges edges = new Edges(hub);
        edges.drain(name);
        edges.awaitDrained(name, PATIENCE);
        await("the shop to be ready on one edge", hub, () -> isReadyOn(1, hub));
        detail.line(name + " is drained");
        detail.blank();
        showFleet(fleet, hub);
    }

    private void showFleet(Running fleet, Connection hub) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("CLUSTER", "DEPLOYMENT", "READY")));
        rows.add(row(fleet.hub(), hub));
        for (Member edge : fleet.edges()) {
            try (Connection connection = connect(edge)) {
                rows.add(row(edge, connection));
            }
        }
        detail.table(rows);
        detail.blank();
        detail.line("$ drover status");
        OverviewTables.print(Overview.read(hub), detail);
    }

    private static List<String> row(Member member, Connection cluster) {
        Reply reply = cluster.send(Request.get(WEB));
        if (reply.isNotFound()) {
            return List.of(member.name(), "(none)", "-");
        }
        JsonNode web = cluster.require(reply);
        String ready = web.at("/status/readyReplicas").asInt() + "/"
                + web.at("/spec/replicas").asInt();
        return List.of(member.name(), "shop/web", ready);
    }

    private static boolean isReadyOn(int edges, Connection hub) {
        JsonNode web = hub.call(Request.get(WEB));
        return web.at("/status/readyReplicas").asInt()
                        == web.at("/spec/replicas").asInt()
                && Overview.read(hub).policies().stream()
                        .allMatch(policy ->
                                policy.ready().isTrue() && policy.clusters().size() == edges);
    }

    private static boolean answers(HttpClient http, URI address) throws InterruptedException {
        HttpRequest request =
                HttpRequest.newBuilder(address).timeout(Duration.ofSeconds(5)).build();
        try {
            return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
        } catch (IOException notYet) {
            return false;
        }
    }

    private void await(String what, Connection hub, Callable<Boolean> condition) {
        boolean inTime = Waiting.until(PATIENCE, () -> {
            if (!sandbox.isRunning(DROVER)) {
                throw new DroverException("the demo's Drover ended: " + sandbox.lastWords(DROVER));
            }
            return condition.call();
        });
        if (!inTime) {
            OverviewTables.print(Overview.read(hub), detail);
            throw new DroverException("the demo waited " + PATIENCE.toMinutes() + " minutes in vain for " + what
                    + "; Drover's log ends: " + sandbox.lastWords(DROVER));
        }
    }

    private static Connection connect(Member cluster) {
        return new Connection(
                cluster.name(), HubKubeconfig.load(Optional.of(cluster.kubeconfig()), Optional.empty(), Map.of()));
    }

    private void step(String title) {
        if (steps > 0) {
            terminal.blank();
        }
        terminal.line(++steps + ". " + title);
    }
}
