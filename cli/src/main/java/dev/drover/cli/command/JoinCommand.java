package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.EdgeClusterClient.Joined;
import dev.drover.cli.hub.GatewayLocator;
import dev.drover.cli.hub.NameValidator;
import dev.drover.cli.join.AgentFiles;
import dev.drover.cli.join.HubAddress;
import dev.drover.cli.join.PullJoinOperation;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import dev.drover.core.TransportType;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.config.EdgeKubeconfig;
import io.fabric8.kubernetes.client.Config;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover join}: creates or updates an EdgeCluster, with the credentials for push or pull mode. */
@Command(name = "join", description = "Register an edge, or give a known one new credentials or labels.")
public final class JoinCommand extends HubCommand implements Runnable {
    @Parameters(paramLabel = "NAME", description = "What the hub calls the edge.")
    private String name;

    @Option(
            names = "--edge-kubeconfig",
            paramLabel = "FILE",
            description = "The edge's kubeconfig. One context of it is stored on the hub, with the files it names.")
    private @Nullable Path kubeconfig;

    @Option(names = "--edge-context", paramLabel = "NAME", description = "That context. Default: the current one.")
    private @Nullable String context;

    @Option(
            names = "--exec",
            paramLabel = "NAME",
            description = "Store no credentials: `run` gets them from its command drover.edge.exec.NAME.")
    private @Nullable String exec;

    @Option(
            names = "--label",
            paramLabel = "KEY=VALUE",
            description = "A label for Propagations to select. Repeat it for more. Earlier labels stay.")
    private Map<String, String> labels = new LinkedHashMap<>();

    @Option(names = "--pull", description = "The edge dials out: an agent there fetches its copies from the hub.")
    private boolean pull;

    @Option(names = "--gateway", description = "With --pull: the agent dials Drover's gateway, and has no mailbox.")
    private boolean gateway;

    @Option(
            names = "--agent-manifest",
            paramLabel = "OUT",
            description = "With --pull: write all that the edge must apply to run its agent, to a file or `-`.")
    private @Nullable Path agentManifest;

    @Option(
            names = "--agent-kubeconfig",
            paramLabel = "OUT",
            description = "With --pull: write the agent's credentials, to a file or `-`.")
    private @Nullable Path agentKubeconfig;

    @Option(
            names = "--agent-image",
            paramLabel = "IMAGE",
            description = "The image in --agent-manifest. Default: drover, with this version as its tag.")
    private @Nullable String agentImage;

    @Option(
            names = "--hub-url",
            paramLabel = "URL",
            description = "With --pull: where the edge reaches the hub. Default: where this command does."
                    + " With --gateway: where it reaches the gateway. Default: the published URL.")
    private @Nullable String hubUrl;

    @Option(names = "--rotate", description = "With --pull: revoke the agent's credentials, and make new ones.")
    private boolean rotate;

    @Override
    public void run() {
        if (pull) {
            joinByPull();
        } else {
            joinByPush();
        }
    }

    private void joinByPush() {
        refuse(
                "needs --pull",
                "--gateway",
                "--agent-manifest",
                "--agent-kubeconfig",
                "--agent-image",
                "--hub-url",
                "--rotate");
        if (kubeconfig == null) {
            throw usageError("give --edge-kubeconfig FILE, or --pull for an edge that the hub cannot reach");
        }
        NameValidator.requireEdge(name);
        NameValidator.requireLabels(labels);
        Map<String, String> stored = credentials(kubeconfig);
        try (BlockingKubeClient hub = options.connect()) {
            Joined joined = new EdgeClusterClient(hub, name).join(stored, labels);
            terminal().line(name + " " + verb(joined) + "; `drover status` shows when it is ready");
            if (joined == Joined.SWITCHED) {
                terminal().line(AgentFiles.REMOVAL);
            }
        }
    }

    private void joinByPull() {
        String pushOnly = "does not go with --pull, in which the hub never dials the edge";
        refuse(pushOnly, "--edge-kubeconfig", "--edge-context", "--exec");
        if (agentManifest == null) {
            refuse("needs --agent-manifest", "--agent-image");
            if (agentKubeconfig == null) {
                throw usageError("--pull needs --agent-manifest OUT or --agent-kubeconfig OUT");
            }
        }
        NameValidator.requirePullEdge(name);
        NameValidator.requireLabels(labels);
        String image = AgentFiles.image(agentImage);
        Config config = options.config();
        Optional<HubAddress> hubAddress = gateway ? Optional.empty() : Optional.of(HubAddress.of(config, hubUrl));
        AgentFiles.Destinations destinations = AgentFiles.Destinations.prepare(
                agentKubeconfig, agentManifest, command.commandLine().getOut());
        try (BlockingKubeClient hub = options.connect(config)) {
            HubAddress address =
                    hubAddress.orElseGet(() -> HubAddress.ofGateway(new GatewayLocator(hub).published(), hubUrl));
            TransportType transport = gateway ? TransportType.GATEWAY : TransportType.PULL;
            PullJoinOperation.Result result = new PullJoinOperation(hub, name, transport).join(labels, rotate);
            destinations.write(new AgentFiles(name, address, result.token().value(), image));
            Terminal terminal = destinations.usesStdout() ? Terminal.ofErrors(command) : terminal();
            terminal.line(name + " " + verb(result.joined()) + "; " + destinations.nextStep(name));
            if (result.token().revokedAnother()) {
                terminal.line("Its earlier credentials are revoked, so its agent is cut off until it has these");
            }
            if (agentManifest != null && address.isLoopback()) {
                Terminal.ofErrors(command)
                        .line("warning: the manifest names the " + (gateway ? "gateway" : "hub") + " as "
                                + address.url() + ", which in a pod is the pod itself; give --hub-url");
            }
        }
    }

    private String verb(Joined joined) {
        return switch (joined) {
            case NEW -> "joined";
            case KNOWN -> "updated";
            case SWITCHED -> "switched to " + (pull ? pullMode() : "push");
        };
    }

    private String pullMode() {
        return gateway ? "the gateway" : "pull";
    }

    /** Only typed flags count, since an environment variable may be set for joins in the other mode. */
    private void refuse(String why, String... flags) {
        for (String flag : flags) {
            if (wasTyped(flag)) {
                throw usageError(flag + " " + why);
            }
        }
    }

    private Map<String, String> credentials(Path file) {
        Optional<String> chosen = Optional.ofNullable(context);
        if (exec == null) {
            return Map.of("kubeconfig", EdgeKubeconfig.selfContained(file, chosen));
        }
        if (!CredentialCommand.isName(exec)) {
            throw new DroverException("--exec takes the name of a command that `run` defines as "
                    + CredentialCommand.PROPERTY + "<name>, which is " + CredentialCommand.NAME_RULE);
        }
        return Map.of("kubeconfig", EdgeKubeconfig.withoutCredentials(file, chosen), "exec", exec);
    }
}
