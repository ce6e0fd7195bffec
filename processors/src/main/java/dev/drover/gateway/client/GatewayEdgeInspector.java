package dev.drover.gateway.client;

import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.EdgeReaders;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.ApiReader;
import dev.drover.push.ContentsLister;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Reads objects on gateway edges through the gateway, for what no agent's report tells a preview: whether a copy's name
 * is taken, how a copy differs now, and what a Namespace holds. The preview's threads call it at once, and each call
 * blocks.
 */
public final class GatewayEdgeInspector {
    private final HubQueries hub;
    private final EdgeStateIndex edgeStates;
    private final EdgeReaders readers;

    /** Why an edge cannot be read. Such an edge is not asked again. */
    private final Map<String, RequestOutcome> unreadable = new ConcurrentHashMap<>();

    private final Map<CopyKey, RequestOutcome> namespaces = new ConcurrentHashMap<>();

    public GatewayEdgeInspector(HubQueries hub, EdgeStateIndex edgeStates, EdgeReaders readers) {
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.readers = readers;
    }

    /**
     * The object that has a copy's name, in an API version. Of a Secret it has only the outline. The outcome is
     * {@code Found}, {@code Absent}, {@code PrerequisiteMissing} for a kind that the edge lacks, or else {@code Refused}.
     */
    public RequestOutcome inspect(CopyKey key, String version) {
        ApiResource resource = hub.discovery().find(key.object().kind()).orElse(null);
        if (resource == null) {
            return refused("the hub does not serve " + key.object().kind());
        }
        RequestOutcome ofNamespace = key.object().isNamespaced() ? namespace(key) : null;
        // A custom kind is asked for even without its Namespace, to learn whether the edge serves it.
        if (ofNamespace instanceof RequestOutcome.Refused
                || (ofNamespace instanceof RequestOutcome.Absent && !hub.isCustom(resource.kind()))) {
            return ofNamespace;
        }
        return read(
                key,
                server -> server.find(resource, version, key.object())
                        .thenApply(found -> found.<RequestOutcome>map(
                                        object -> new RequestOutcome.Found(CanonicalJson.of(object)))
                                .orElseGet(RequestOutcome.Absent::new)));
    }

    private RequestOutcome namespace(CopyKey key) {
        RequestOutcome known = namespaces.get(key.namespace());
        if (known == null) {
            RequestOutcome read = inspect(key.namespace(), "v1");
            known = read instanceof RequestOutcome.Found ? new RequestOutcome.NameTaken() : read;
            namespaces.put(key.namespace(), known);
        }
        return known;
    }

    public RequestOutcome listContents(CopyKey container) {
        return read(container, server -> ContentsLister.listContents(server, container.object(), hub.id()));
    }

    private RequestOutcome read(CopyKey key, Function<ApiReader, CompletableFuture<RequestOutcome>> request) {
        RequestOutcome known = unreadable.get(key.edge());
        try {
            return known != null ? known : request.apply(readers.of(key.edge())).join();
        } catch (CompletionException | DroverException failure) {
            int code = ClientExceptions.code(failure);
            String cause = MessageText.oneLine(
                    ClientExceptions.describe(failure).replace(GatewayHttp.cannotRead(key.edge()), ""));
            if (code == 404) {
                return lacksKind(key);
            }
            // A refusal of one kind says nothing of the next. An outage makes the plan incomplete, as on a push edge.
            if (code != 403) {
                unreadable.put(key.edge(), refused(cause));
            }
            if (code != 403 && code != EdgeReaders.OUT_OF_REACH) {
                edgeStates.recordAgentHealth(
                        key.edge(), new EdgeHealth(EdgeHealth.State.DOWN, ProblemReason.UNREACHABLE.text(), cause));
            }
            return refused(cause);
        }
    }

    /** A plan adds the kinds of the CRDs that are on their way to the edge's discovery. */
    private RequestOutcome lacksKind(CopyKey key) {
        Kind kind = key.object().kind();
        Problem problem = new Problem(ProblemReason.KIND_MISSING, "the edge does not serve " + kind);
        return edgeStates.get(key.edge()).discovery().find(kind).isPresent()
                ? new RequestOutcome.Absent()
                : new RequestOutcome.PrerequisiteMissing(Action.Need.KIND, problem);
    }

    private static RequestOutcome refused(String cause) {
        return new RequestOutcome.Refused(new Problem(ProblemReason.FORBIDDEN, cause), List.of());
    }
}
