package dev.drover.edge;

import dev.drover.kube.ApiServer;
import dev.drover.kube.Clients;
import dev.drover.kube.CredentialCommand;
import dev.drover.kube.EdgeKubeconfig;
import dev.drover.model.DroverException;
import dev.drover.model.HubObject;
import dev.drover.model.ObjectKey;
import dev.drover.store.HubStore;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One edge's client, kept in step with the kubeconfig in its Secret. */
final class Credentials implements AutoCloseable {
    private record InUse(ApiServer server, String kubeconfig, ObjectKey secret, Optional<String> revision) {}

    private final Clients clients;
    private final HubStore hub;
    private final Runnable beforeClosing;
    private volatile @Nullable InUse inUse;

    /** The Secret's revision in the hub's cache before it was read, so that a change during the read is noticed. */
    private Optional<String> revision = Optional.empty();

    Credentials(Clients clients, HubStore hub, Runnable beforeClosing) {
        this("", clients, Map.of(), hub, beforeClosing);
    }

    @SuppressWarnings("UnusedVariable")
    Credentials(
            String edge,
            Clients clients,
            Map<String, CredentialCommand> commands,
            HubStore hub,
            Runnable beforeClosing) {
        this.clients = clients;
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

    void use(ObjectKey secret, @Nullable Map<String, String> data) {
        String encoded = data == null ? null : data.get("kubeconfig");
        if (encoded == null) {
            close();
            String fault = data == null ? " does not exist" : " has no key 'kubeconfig'";
            throw new Unusable("CredentialsMissing", secret + fault + "; run drover join");
        }
        String kubeconfig = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
        InUse current = inUse;
        if (current != null && current.kubeconfig().equals(kubeconfig)) {
            inUse = new InUse(current.server(), kubeconfig, secret, revision);
            return;
        }
        close();
        try {
            inUse = new InUse(clients.connect(EdgeKubeconfig.parse(kubeconfig)), kubeconfig, secret, revision);
        } catch (DroverException e) {
            throw new Unusable("CredentialsInvalid", secret + ": " + e.getMessage());
        }
    }

    ApiServer server() {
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
