package dev.drover.edge;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.apache.camel.component.kubernetes.KubernetesConstants;

/** The bean {@code edges}: the steps of keeping in touch with the edge that the header names. */
public final class EdgeBean {
    private static final String BEFORE = "DroverEdgeBefore";
    private static final String SECRET = "DroverSecret";

    private final HubQueries hub;
    private final EdgeStateQueries edgeStates;
    private final EdgeConnections connections;

    public EdgeBean(HubQueries hub, EdgeStateQueries edgeStates, EdgeConnections connections) {
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.connections = connections;
    }

    /** Notes how the edge was doing. */
    public void begin(Exchange exchange) {
        exchange.setProperty(BEFORE, edgeStates.get(name(exchange)));
    }

    /** Says whether the Secret with the edge's kubeconfig must be read, and names it for kubernetes-secrets. */
    public boolean needsCredentials(Exchange exchange) {
        Optional<ObjectKey> secret = link(exchange).secretToRead();
        secret.ifPresent(key -> {
            exchange.setProperty(SECRET, key);
            exchange.getMessage().setHeader(KubernetesConstants.KUBERNETES_NAMESPACE_NAME, key.namespace());
            exchange.getMessage().setHeader(KubernetesConstants.KUBERNETES_SECRET_NAME, key.name());
        });
        return secret.isPresent();
    }

    public void connect(Exchange exchange) {
        Secret secret = exchange.getMessage().getBody(Secret.class);
        exchange.getMessage().setBody(null);
        link(exchange).connect(exchange.getProperty(SECRET, ObjectKey.class), secret == null ? null : secret.getData());
    }

    public CompletableFuture<Void> probe(Exchange exchange) {
        return link(exchange).probe();
    }

    public boolean isDiscoveryDue(Exchange exchange) {
        return link(exchange).isDiscoveryDue();
    }

    public CompletableFuture<Void> discover(Exchange exchange) {
        return link(exchange).discover();
    }

    public CompletableFuture<Void> searchForCopies(Exchange exchange) {
        return link(exchange).searchForCopies();
    }

    public CompletableFuture<Void> loadLedger(Exchange exchange) {
        return link(exchange).loadLedger();
    }

    public CompletableFuture<Void> writeLedger(Exchange exchange) {
        return link(exchange).writeLedger();
    }

    public void watch(Exchange exchange) {
        link(exchange).watch();
    }

    public void watchOriginals(Exchange exchange) {
        link(exchange).watchOriginals();
    }

    public void lose(Exchange exchange) {
        link(exchange).lose(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
    }

    public Duration nextProbe(Exchange exchange) {
        return link(exchange).nextProbe();
    }

    /** Whether the edge has been connected to, or its health has changed, in this exchange. */
    public boolean hasChanged(Exchange exchange) {
        EdgeState before = exchange.getProperty(BEFORE, EdgeState.class);
        EdgeState now = edgeStates.get(name(exchange));
        return before.connections() != now.connections() || !before.health().equals(now.health());
    }

    /** A line for the log, if the edge's health has changed in this exchange. */
    public List<String> news(Exchange exchange) {
        EdgeHealth health = edgeStates.get(name(exchange)).health();
        if (health.equals(exchange.getProperty(BEFORE, EdgeState.class).health())) {
            return List.of();
        }
        String state =
                switch (health.state()) {
                    case READY -> " is Ready";
                    case DOWN -> " is not Ready: " + health.message();
                    default -> " does not answer: " + health.message();
                };
        return List.of(MessageText.oneLine("Edge " + name(exchange) + state));
    }

    /** Asks for the kind of an ordered copy, and says whether the edges route has anything new to do for that. */
    public boolean askForKind(@Header(Headers.COPY) CopyKey copy, @Header(Headers.DESIRED) DesiredState desired) {
        return desired instanceof DesiredState.Put put && connections.need(copy, put);
    }

    private EdgeConnection link(Exchange exchange) {
        return connections.open(name(exchange));
    }

    private static String name(Exchange exchange) {
        return exchange.getMessage().getHeader(Headers.EDGE, String.class);
    }
}
