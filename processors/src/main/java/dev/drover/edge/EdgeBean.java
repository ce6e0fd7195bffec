package dev.drover.edge;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.edge.EdgeReconciler.SecretRevision;
import dev.drover.ledger.Ledger;
import dev.drover.state.ChangeEvent;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.apache.camel.component.kubernetes.KubernetesConstants;

/** The bean {@code edges}: the steps of edges.yaml and probe.yaml, for the edge that the header names. */
public record EdgeBean(HubQueries hub, EdgeStateQueries edgeStates, EdgeReconcilers reconcilers) {
    /** The exchange property with the {@link EdgeState} from before the probe. */
    private static final String STATE_BEFORE = "DroverEdgeBefore";

    /** The exchange property with the Secret's revision from before the read, so that a change meanwhile is noticed. */
    private static final String SECRET = "DroverSecret";

    public void rememberState(Exchange exchange) {
        exchange.setProperty(STATE_BEFORE, state(exchange));
    }

    /** Whether the edge's kubeconfig Secret is unread or may have changed. If so, names it for kubernetes-secrets. */
    public boolean mustReadSecret(Exchange exchange) {
        EdgeReconciler reconciler = reconciler(exchange);
        EdgeClusterSpec spec = hub.edge(edge(exchange)).orElse(null);
        if (spec == null) {
            return false;
        }
        reconciler.connection().setLabels(spec.labels());
        ObjectKey key = spec.secret();
        SecretRevision secret = new SecretRevision(key, hub.get(key).map(HubObject::revision));
        if (!reconciler.mustRead(secret)) {
            return false;
        }
        exchange.setProperty(SECRET, secret);
        exchange.getMessage().setHeader(KubernetesConstants.KUBERNETES_NAMESPACE_NAME, key.namespace());
        exchange.getMessage().setHeader(KubernetesConstants.KUBERNETES_SECRET_NAME, key.name());
        return true;
    }

    public void connect(Exchange exchange) {
        Secret secret = exchange.getMessage().getBody(Secret.class);
        exchange.getMessage().setBody(null);
        SecretRevision revision = exchange.getProperty(SECRET, SecretRevision.class);
        reconciler(exchange).connect(revision, secret == null ? null : secret.getData());
    }

    public CompletableFuture<Void> probe(Exchange exchange) {
        return reconciler(exchange).probe();
    }

    public boolean isDiscoveryDue(Exchange exchange) {
        return reconciler(exchange).isDiscoveryDue();
    }

    public CompletableFuture<List<ChangeEvent.EdgeKind>> discover(Exchange exchange) {
        return reconciler(exchange).discover();
    }

    public CompletableFuture<Void> searchForCopies(Exchange exchange) {
        return reconciler(exchange).ledger().searchForCopies(state(exchange));
    }

    public void refuseDuplicate(Exchange exchange) {
        reconcilers.refuseDuplicate(edge(exchange));
    }

    public CompletableFuture<Void> loadLedger(Exchange exchange) {
        return reconciler(exchange).ledger().load();
    }

    public void syncWatches(Exchange exchange) {
        reconciler(exchange).syncWatches();
    }

    public void syncLocalWatch(Exchange exchange) {
        reconciler(exchange).syncLocalWatch();
    }

    public void recordProbeFailure(Exchange exchange) {
        reconciler(exchange).recordProbeFailure(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
    }

    public Duration nextProbeDelay(Exchange exchange) {
        return reconciler(exchange).nextProbeDelay();
    }

    /** Whether the edge has been connected to, or its health has changed, in this exchange. */
    public boolean hasChanged(Exchange exchange) {
        EdgeState before = exchange.getProperty(STATE_BEFORE, EdgeState.class);
        EdgeState now = state(exchange);
        return before.connections() != now.connections() || !before.health().equals(now.health());
    }

    /** A line for the log, if the edge's health has changed in this exchange. */
    public List<String> describeHealthChange(Exchange exchange) {
        EdgeHealth health = state(exchange).health();
        if (health.equals(exchange.getProperty(STATE_BEFORE, EdgeState.class).health())) {
            return List.of();
        }
        String description =
                switch (health.state()) {
                    case READY -> " is Ready";
                    case DOWN -> " is not Ready: " + health.message();
                    default -> " does not answer: " + health.message();
                };
        return List.of(MessageText.oneLine("Edge " + edge(exchange) + description));
    }

    /**
     * For requeue.yaml: asks for a copy's kind to be watched or, if the copy is held, only to be discovered. Returns
     * whether the edge should be probed at once.
     */
    public boolean askForKind(@Header(Headers.COPY) CopyKey copy, @Header(Headers.DESIRED) DesiredState desired) {
        EdgeReconciler reconciler = reconcilers.find(copy.edge()).orElse(null);
        if (reconciler == null || !(desired.withoutHold() instanceof DesiredState.Put put)) {
            return false;
        }
        Kind kind = copy.object().kind();
        if (desired instanceof DesiredState.Hold) { // A held copy is no reason to add its kind to the ledger.
            reconciler.rediscoverUnlessServed(kind, put.version());
            return false;
        }
        return reconciler.requestKind(kind, new Ledger.Entry(put.version(), put.isCustom()));
    }

    private EdgeReconciler reconciler(Exchange exchange) {
        return reconcilers.open(edge(exchange));
    }

    private EdgeState state(Exchange exchange) {
        return edgeStates.get(edge(exchange));
    }

    private static String edge(Exchange exchange) {
        return exchange.getMessage().getHeader(Headers.EDGE, String.class);
    }
}
