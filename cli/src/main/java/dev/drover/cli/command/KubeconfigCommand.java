package dev.drover.cli.command;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.GatewayLocator;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.read.DocumentFormat;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.client.GatewayReader;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.settings.Settings;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code drover kubeconfig}: prints a kubeconfig with which kubectl or k9s reads one edge through the gateway. */
@Command(
        name = "kubeconfig",
        description = "Print a kubeconfig that reads an edge through the gateway, with your own credentials.")
public final class KubeconfigCommand extends EdgeReadCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    @Option(names = "--edge", paramLabel = "NAME", required = true, description = "The edge.")
    private String edge;

    @Override
    public Integer call() throws JsonProcessingException {
        NameValidator.requireEdge(edge);
        Settings settings = settings();
        RestConfig config = RestConfig.of(options.config());
        try (BlockingKubeClient hub = options.connect(config)) {
            GatewayAddress gateway = new GatewayLocator(hub).find(settings);
            RestConfig toGateway = gateway.applyTo(config);
            check(hub.clients().connect(toGateway));
            ObjectNode cluster = Json.object().put("server", gateway.url() + GatewayHttp.EDGES + edge);
            gateway.authorityData().ifPresent(data -> cluster.put("certificate-authority-data", data));
            toGateway.tlsServerName.ifPresent(name -> cluster.put("tls-server-name", name));
            PrintWriter out = command.commandLine().getOut();
            out.print(DocumentFormat.yamlWriter().writeValueAsString(options.kubeconfigFor(edge, cluster)));
            out.flush();
        }
        return 0;
    }

    /**
     * The kubeconfig stays valid while an edge is away, and starts to work with a grant, so only a wrong name fails.
     */
    private void check(KubeClient gateway) {
        ApiResponse response = new GatewayReader(gateway, GatewayHttp.EDGES + edge, PATIENCE)
                .get("/version", PATIENCE)
                .join();
        if (response.isNotFound()) {
            throw new DroverException(response.message());
        }
        if (!response.isOk()) {
            String cause = response.code() == 0
                    ? GatewayReader.failure(gateway, response).getMessage()
                    : response.message();
            Terminal.ofErrors(command).line("this kubeconfig reads nothing just now: " + cause);
        }
    }
}
