package dev.drover.edge;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.hub.HubConnection;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.config.EdgeExecCredential;
import dev.drover.kube.config.EdgeKubeconfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import io.fabric8.kubernetes.client.Config;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds the API client of one edge, builds it from the edge's kubeconfig Secret, and runs discovery with it. The
 * pipeline, the read-only commands and users' routes all reach an edge through this class, which itself only reads.
 * Any thread may call it.
 */
public final class EdgeConnection {
    private static final Duration SESSION_LIFETIME = Duration.ofMinutes(1);

    /** A client and the kinds that its server serves, as {@link #session} read them from a Secret at some time. */
    public record Session(KubeClient server, ApiDiscovery discovery, ObjectKey secret, long openedAt) {}

    /** The Secret's two keys, the kubeconfig still in base64. A client is kept for as long as they stay the same. */
    private record Credentials(String kubeconfig, String exec) {}

    private record Client(KubeClient server, Credentials credentials) {}

    private final String edge;
    private final KubeClientFactory clients;
    private final Map<String, CredentialCommand> commands;
    private final ValueInterner interner;
    private final Ticker ticker;

    private volatile @Nullable Client client;
    private volatile @Nullable Session session;
    private volatile String identity = "";

    /** The EdgeCluster's labels, which are passed to a credential command. */
    private volatile Map<String, String> labels = Map.of();

    EdgeConnection(
            String edge,
            KubeClientFactory clients,
            Map<String, CredentialCommand> commands,
            ValueInterner interner,
            Ticker ticker) {
        this.edge = edge;
        this.clients = clients;
        this.commands = commands;
        this.interner = interner;
        this.ticker = ticker;
    }

    public String edge() {
        return edge;
    }

    /** The UID of the edge's kube-system Namespace; empty until the present client has read it. */
    public String identity() {
        return identity;
    }

    public KubeClient server() {
        Client current = client;
        if (current == null) {
            throw new DroverException("there is no connection to the edge");
        }
        return current.server();
    }

    boolean hasClient() {
        return client != null;
    }

    void setLabels(Map<String, String> labels) {
        this.labels = labels;
    }

    /** Uses a client that comes from no Secret, as an agent has for its own edge. */
    public void useClient(KubeClient server) {
        client = new Client(server, new Credentials("", ""));
    }

    /**
     * Builds a client from the edge's Secret, unless the present client has the same credentials. Sends no request.
     *
     * @param data null if the Secret does not exist
     * @param beforeClosing runs before the present client is closed
     */
    synchronized KubeClient useSecret(ObjectKey secret, @Nullable Map<String, String> data, Runnable beforeClosing) {
        if (data == null || !data.containsKey("kubeconfig")) {
            beforeClosing.run();
            close();
            String fault = data == null ? " does not exist" : " has no key 'kubeconfig'";
            throw new EdgeConfigurationException("CredentialsMissing", secret + fault + "; run drover join");
        }
        byte[] exec = Base64.getDecoder().decode(Objects.requireNonNullElse(data.get("exec"), ""));
        String kubeconfig = Objects.requireNonNullElse(data.get("kubeconfig"), "");
        Credentials credentials = new Credentials(kubeconfig, new String(exec, StandardCharsets.UTF_8).strip());
        Client current = client;
        if (current == null || !current.credentials().equals(credentials)) {
            beforeClosing.run();
            close();
            try {
                client = new Client(newClient(credentials), credentials);
            } catch (DroverException e) {
                throw new EdgeConfigurationException("CredentialsInvalid", secret + ": " + e.getMessage());
            }
        }
        return server();
    }

    private KubeClient newClient(Credentials credentials) {
        Config config = EdgeKubeconfig.parse(Base64.getDecoder().decode(credentials.kubeconfig()), System.getenv());
        if (credentials.exec().isEmpty()) {
            return clients.connect(config);
        }
        CredentialCommand command = commands.get(credentials.exec());
        if (command == null) {
            // The key's value is not quoted: someone may have put a whole command line there, or a token.
            String known = commands.isEmpty() ? "none" : MessageText.firstFew(new TreeSet<>(commands.keySet()));
            throw new DroverException("its key 'exec' is not the name of a credential command (defined: " + known
                    + "); give `drover run` the property " + CredentialCommand.PROPERTY + "<name>");
        }
        return clients.connect(config, new EdgeExecCredential(command, edge, () -> labels).tokensFor(config));
    }

    /** Reads the cluster's identity, passes it to a callback that may refuse it, and then runs discovery. */
    CompletableFuture<ApiDiscovery> discover(KubeClient server, Duration timeout, Consumer<String> onIdentity) {
        return server.clusterUid(timeout).thenCompose(uid -> {
            identity = uid;
            onIdentity.accept(uid);
            return DiscoveryClient.ofReadyServer(server).thenApply(interner::intern);
        });
    }

    static void refuseHub(String identity, String hubIdentity) {
        if (identity.equals(hubIdentity)) {
            throw new EdgeConfigurationException("Duplicate", "its kubeconfig points at the hub itself");
        }
    }

    /**
     * Connects in one call, for users' routes, which have no probe to keep the connection up to date. The Secret and
     * discovery are read again once a minute, and after {@link #invalidateSession}.
     */
    public CompletableFuture<Session> session(EdgeClusterSpec spec, HubConnection hub, Duration timeout) {
        if (spec.hasAgent()) {
            return CompletableFuture.failedFuture(
                    new DroverException("it is a pull edge, which only policies reach, through its mailbox"));
        }
        setLabels(spec.labels());
        Session last = session;
        ObjectKey secret = spec.secret();
        if (last != null && last.secret().equals(secret) && !ticker.hasPassed(SESSION_LIFETIME, last.openedAt())) {
            return CompletableFuture.completedFuture(last);
        }
        invalidateSession();
        String path = ApiPaths.object("v1", "secrets", secret.namespace(), secret.name());
        return hub.server().get(path, timeout).thenCompose(response -> {
            Optional<Map<String, String>> data = response.ifFound().map(found -> Json.stringMap(found.path("data")));
            KubeClient server = useSecret(secret, data.orElse(null), () -> {});
            return discover(server, timeout, uid -> refuseHub(uid, hub.identity()))
                    .thenApply(discovery -> {
                        Session opened = new Session(server, discovery, secret, ticker.nanos());
                        session = opened;
                        return opened;
                    });
        });
    }

    public void invalidateSession() {
        session = null;
    }

    /** Also forgets the identity, since the next client may reach another cluster. */
    synchronized void close() {
        Optional.ofNullable(client).ifPresent(old -> old.server().close());
        client = null;
        session = null;
        identity = "";
    }
}
