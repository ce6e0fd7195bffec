package dev.drover.edge;

import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.config.EdgeExecCredential;
import dev.drover.kube.config.EdgeKubeconfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.state.HubQueries;
import io.fabric8.kubernetes.client.Config;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One edge's client, kept in step with its Secret: the kubeconfig, and the credential command that it may name. */
public final class EdgeClientProvider implements AutoCloseable {
    /** The Secret's two keys, the kubeconfig still in base64. A client is kept for as long as they stay the same. */
    private record Contents(String kubeconfig, String exec) {}

    private record InUse(KubeClient server, Contents contents, ObjectKey secret, Optional<String> revision) {}

    private final String edge;
    private final KubeClientFactory clients;
    private final Map<String, CredentialCommand> commands;
    private final HubQueries hub;
    private final Runnable beforeClosing;
    private volatile @Nullable InUse inUse;

    /** The Secret's revision in the hub's cache before it was read, so that a change during the read is noticed. */
    private Optional<String> revision = Optional.empty();

    public EdgeClientProvider(
            String edge,
            KubeClientFactory clients,
            Map<String, CredentialCommand> commands,
            HubQueries hub,
            Runnable beforeClosing) {
        this.edge = edge;
        this.clients = clients;
        this.commands = commands;
        this.hub = hub;
        this.beforeClosing = beforeClosing;
    }

    /** Where Drover may not watch Secrets, only a failure suggests that one has changed. */
    boolean mustRead(ObjectKey secret, boolean isFailing) {
        InUse current = inUse;
        revision = hub.get(secret).map(HubObject::revision);
        return current == null
                || !current.secret().equals(secret)
                || !current.revision().equals(revision)
                || (isFailing && revision.isEmpty());
    }

    public void use(ObjectKey secret, @Nullable Map<String, String> data) {
        if (data == null || !data.containsKey("kubeconfig")) {
            close();
            String fault = data == null ? " does not exist" : " has no key 'kubeconfig'";
            throw new EdgeConfigurationException("CredentialsMissing", secret + fault + "; run drover join");
        }
        Contents contents = new Contents(
                Objects.requireNonNullElse(data.get("kubeconfig"), ""),
                text(data, "exec").strip());
        InUse current = inUse;
        if (current != null && current.contents().equals(contents)) {
            inUse = new InUse(current.server(), contents, secret, revision);
            return;
        }
        close();
        try {
            inUse = new InUse(connect(contents), contents, secret, revision);
        } catch (DroverException e) {
            throw new EdgeConfigurationException("CredentialsInvalid", secret + ": " + e.getMessage());
        }
    }

    /** Takes a client that comes from no Secret. */
    void use(KubeClient server) {
        inUse = new InUse(server, new Contents("", ""), new ObjectKey(Kind.SECRET, "", ""), Optional.empty());
    }

    private static String text(Map<String, String> data, String key) {
        return new String(
                Base64.getDecoder().decode(Objects.requireNonNullElse(data.get(key), "")), StandardCharsets.UTF_8);
    }

    private KubeClient connect(Contents contents) {
        Config config = EdgeKubeconfig.parse(Base64.getDecoder().decode(contents.kubeconfig()), System.getenv());
        if (contents.exec().isEmpty()) {
            return clients.connect(config);
        }
        CredentialCommand command = commands.get(contents.exec());
        if (command == null) {
            // The key's value is not quoted: someone may have put a whole command line there, or a token.
            String known = commands.isEmpty() ? "none" : MessageText.few(new TreeSet<>(commands.keySet()));
            throw new DroverException("its key 'exec' is not the name of a credential command (defined: " + known
                    + "); give `drover run` the property " + CredentialCommand.PROPERTY + "<name>");
        }
        EdgeExecCredential credential = new EdgeExecCredential(
                command, edge, () -> hub.edge(edge).map(EdgeClusterSpec::labels).orElse(Map.of()));
        return clients.connect(config, credential.tokensFor(config));
    }

    public KubeClient server() {
        InUse current = inUse;
        if (current == null) {
            throw new DroverException("there is no connection to the edge");
        }
        return current.server();
    }

    @Override
    public void close() {
        beforeClosing.run();
        Optional.ofNullable(inUse).ifPresent(old -> old.server().close());
        inUse = null;
    }
}
