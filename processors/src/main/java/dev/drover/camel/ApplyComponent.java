package dev.drover.camel;

import dev.drover.edge.EdgeWriter;
import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import dev.drover.model.CopyKey;
import dev.drover.model.Document;
import dev.drover.model.DroverException;
import dev.drover.plan.Action;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Endpoint;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultComponent;

/** {@code apply:edge} and {@code apply:status}: one guarded request, which is safe to repeat, and its outcome. */
public final class ApplyComponent extends DefaultComponent {
    private final EdgeWriter edges;
    private final StatusWriter statuses;

    public ApplyComponent(EdgeWriter edges, StatusWriter statuses) {
        this.edges = edges;
        this.statuses = statuses;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String target, Map<String, Object> parameters) throws Exception {
        ApplyEndpoint.Call call =
                switch (target) {
                    case "edge" -> this::applyToEdge;
                    case "status" -> this::applyStatus;
                    case "event" -> this::announce;
                    default ->
                        throw new DroverException("there is no endpoint " + uri + "; use apply:edge or apply:status");
                };
        ApplyEndpoint endpoint = new ApplyEndpoint(uri, this, call);
        setProperties(endpoint, parameters);
        return endpoint;
    }

    private CompletableFuture<Void> applyToEdge(Message message, Duration timeout) {
        CopyKey copy = message.getHeader(Headers.COPY, CopyKey.class);
        if (copy == null || !(message.getBody() instanceof Action.Call call)) {
            throw new DroverException("apply:edge needs an action as the body, and a copy's key in " + Headers.COPY);
        }
        return edges.perform(copy, call, timeout).thenAccept(outcome -> {
            message.setBody(outcome);
            message.setHeader(Headers.OUTCOME, Headers.caseOf(outcome));
        });
    }

    private CompletableFuture<Void> announce(Message message, Duration timeout) {
        return statuses.announce(message.getBody(Document.class), timeout).thenAccept(result -> {
            message.setBody(result);
            message.setHeader(Headers.OUTCOME, result.verdict().name());
        });
    }

    private CompletableFuture<Void> applyStatus(Message message, Duration timeout) {
        if (!(message.getBody() instanceof StatusWrite write)) {
            throw new DroverException("apply:status needs a status write as the body");
        }
        return statuses.write(write, timeout).thenAccept(result -> {
            message.setBody(result);
            message.setHeader(Headers.OUTCOME, result.verdict().name());
        });
    }
}
