package dev.drover.edge;

import dev.drover.kube.ApiServer;
import dev.drover.kube.Clients;
import dev.drover.kube.CredentialCommand;
import dev.drover.kube.EdgeKubeconfig;
import dev.drover.kube.EdgePlugin;
import dev.drover.model.DroverException;
import dev.drover.model.Edge;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Text;
import dev.drover.store.HubStore;
import io.fabric8.kubernetes.client.Config;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One edge's client, kept in step with its Secret: the kubeconfig, and the credential command that it may name. */
public final class Credentials implements AutoCloseable {
    /** The Secret's two keys, the kubeconfig still in base64. A client is kept for as long as they stay the same. */
    private record Contents(String kubeconfig, String exec) {}

    private record InUse(ApiServer server, Contents contents, ObjectKey secret, Optional<String> revision) {}

    private final String edge;
    private final Clients clients;
    private final Map<String, CredentialCommand> commands;
    private final HubStore hub;
    private final Runnable beforeClosing;
    private volatile @Nullable InUse inUse;

    /** The Secret's revision in the hub's cache before it was read, so that a change during the read is noticed. */
    private Optional<String> revision = Optional.empty();

    public Credentials(
            String edge,
            Clients clients,
            Map<String, CredentialCommand> commands,
            HubStore hub,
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
            throw new Unusable("CredentialsMissing", secret + fault + "; run drover join");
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
            throw new Unusable("CredentialsInvalid", secret + ": " + e.getMessage());
        }
    }

    /** Takes a client that comes from no Secret. */
    void use(ApiServer server) {
        inUse = new InUse(server, new Contents("", ""), new ObjectKey(Kind.SECRET, "", ""), Optional.empty());
    }

    private static String text(Map<String, String> data, String key) {
        return new String(
                Base64.getDecoder().decode(Objects.requireNonNullElse(data.get(key), "")), StandardCharsets.UTF_8);
    }

    private ApiServer connect(Contents contents) {
        Config config = EdgeKubeconfig.parse(Base64.getDecoder().decode(contents.kubeconfig()), System.getenv());
        if (contents.exec().isEmpty()) {
            return clients.connect(config);
        }
        CredentialCommand command = commands.get(contents.exec());
        if (command == null) {
            // The key's value is not quoted: someone may have put a whole command line there, or a token.
            String known = commands.isEmpty() ? "none" : Text.few(new TreeSet<>(commands.keySet()));
            throw new DroverException("its key 'exec' is not the name of a credential command (defined: " + known
                    + "); give `drover run` the property " + CredentialCommand.PROPERTY + "<name>");
        }
        return clients.connect(
                config,
                new EdgePlugin(
                        command, edge, () -> hub.edge(edge).map(Edge::labels).orElse(Map.of())));
    }

    public ApiServer server() {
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
