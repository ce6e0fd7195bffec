package dev.drover.gateway.client;

import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.EdgeReaders;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.ApiReader;
import dev.drover.pull.gateway.protocol.ReadMessage;
import dev.drover.push.ContentsLister;
import dev.drover.state.EdgeStateQueries;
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
    private final EdgeStateQueries edgeStates;
    private final EdgeReaders readers;

    /** Why an edge cannot be read. Such an edge is not asked again. */
    private final Map<String, RequestOutcome> unreadable = new ConcurrentHashMap<>();

    private final Map<String, String> failures = new ConcurrentHashMap<>();
    private final Map<CopyKey, RequestOutcome> namespaces = new ConcurrentHashMap<>();

    public GatewayEdgeInspector(HubQueries hub, EdgeStateQueries edgeStates, EdgeReaders readers) {
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.readers = readers;
    }

    /**
     * The object that has a copy's name, in an API version. Of a Secret it has only the outline. The outcome is
     * {@code Found}, {@code Absent}, {@code PrerequisiteMissing} for a kind that the edge lacks, or else {@code
     * Refused}.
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

    /** Reads a copy's Namespace once. Of one that exists, it keeps only that its name is taken. */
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
        RequestOutcome itself = inspect(container, "v1");
        if (itself instanceof RequestOutcome.Refused) {
            return itself;
        }
        RequestOutcome contents =
                read(container, server -> ContentsLister.listContents(server, container.object(), hub.id()));
        if (contents instanceof RequestOutcome.Refused refused) {
            failures.putIfAbsent(
                    container.edge(),
                    container.object() + ": " + refused.problem().message());
        }
        return contents;
    }

    /** For each edge, the first read that has failed. An edge whose agent serves no reads is planned like a mailbox. */
    public Map<String, String> failures() {
        return Map.copyOf(failures);
    }

    private RequestOutcome read(CopyKey key, Function<ApiReader, CompletableFuture<RequestOutcome>> request) {
        RequestOutcome known = unreadable.get(key.edge());
        try {
            return known != null ? known : request.apply(readers.of(key.edge())).join();
        } catch (CompletionException | DroverException failure) {
            int code = ClientExceptions.code(failure);
            String cause = GatewayReader.causeOf(key.edge(), failure);
            if (code == 404) {
                return lacksKind(key);
            }
            boolean isClosedByDesign = code == EdgeReaders.OUT_OF_REACH || cause.equals(ReadMessage.Offer.REFUSAL);
            if (isClosedByDesign || code != 403) { // A refusal of one kind says nothing of the next.
                unreadable.put(key.edge(), refused(cause));
            }
            if (!isClosedByDesign) {
                failures.putIfAbsent(key.edge(), cause);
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
