package dev.drover.camel;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.EdgeWriter;
import dev.drover.delivery.rules.Action;
import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import dev.drover.spi.HubWrite;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Endpoint;
import org.apache.camel.Message;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;

/**
 * The Camel component {@code apply:}, which writes to an edge or the hub. For the pipeline, each message is one request
 * with a precondition, which is safe to repeat, and the request's outcome becomes the body.
 */
@Component("apply")
public final class ApplyComponent extends DefaultComponent {
    /** The pipeline's request for one target. */
    interface Request {
        CompletableFuture<Void> send(Message message, Duration timeout);
    }

    private final Map<String, Request> requests = new HashMap<>();

    /** For an application that runs no pipeline. Camel finds the component on the class path. */
    public ApplyComponent() {}

    /** For an agent, which writes only to its edge. */
    public ApplyComponent(EdgeWriter edges) {
        requests.put("edge", (message, timeout) -> writeToEdge(edges, message, timeout));
    }

    public ApplyComponent(EdgeWriter edges, StatusWriter statuses) {
        this(edges);
        requests.put("status", (message, timeout) -> {
            StatusWrite write = body(message, StatusWrite.class, ApplyEndpoint.NO_OWNER);
            return setResult(message, statuses.write(write, timeout));
        });
        requests.put("event", (message, timeout) -> {
            CanonicalJson event = message.getBody(CanonicalJson.class);
            return setResult(message, statuses.createEvent(event, timeout));
        });
        requests.put("hub", (message, timeout) -> {
            String notForUsers = "apply:hub is for Drover's own routes; use apply:edge or apply:status";
            return setResult(message, statuses.writeObject(body(message, HubWrite.Write.class, notForUsers), timeout));
        });
    }

    @Override
    protected Endpoint createEndpoint(String uri, String target, Map<String, Object> parameters) {
        if (!List.of("edge", "status", "event", "hub").contains(target)) {
            throw new DroverException("there is no endpoint " + uri + "; use apply:edge or apply:status");
        }
        return new ApplyEndpoint(uri, this, target, requests.get(target));
    }

    private static CompletableFuture<Void> writeToEdge(EdgeWriter edges, Message message, Duration timeout) {
        CopyKey copy = message.getHeader(Headers.COPY, CopyKey.class);
        DesiredState desired = message.getHeader(Headers.DESIRED, DesiredState.class);
        if (copy == null || desired == null || !(message.getBody() instanceof Action.Call call)) {
            throw new DroverException(ApplyEndpoint.NO_OWNER);
        }
        // Every request for a team's wanted copy is the team's, even the deletion of one that is to be created again.
        Optional<String> user = desired.withoutHold() instanceof DesiredState.Put put ? put.user() : Optional.empty();
        return edges.perform(copy, call, user, timeout).thenAccept(outcome -> {
            message.setBody(outcome);
            Headers.setCase(message, outcome);
        });
    }

    private static <T> T body(Message message, Class<T> type, String error) {
        if (!type.isInstance(message.getBody())) {
            throw new DroverException(error);
        }
        return type.cast(message.getBody());
    }

    private static CompletableFuture<Void> setResult(Message message, CompletableFuture<StatusWriter.Result> request) {
        return request.thenAccept(result -> {
            message.setBody(result);
            Headers.setCase(message, result.outcome());
        });
    }
}
