package dev.drover.camel;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.delivery.EdgeWriter;
import dev.drover.delivery.rules.Action;
import dev.drover.spi.HubWrite;
import dev.drover.status.StatusWrite;
import dev.drover.status.StatusWriter;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Message;

/** What {@code apply:} does for the pipeline: one guarded request, which is safe to repeat, and its outcome. */
public record InternalProducers(EdgeWriter edges, StatusWriter statuses) {
    /** By the name of the endpoint. */
    public Map<String, ApplyEndpoint.Call> calls() {
        return Map.of("edge", to(edges), "status", this::applyStatus, "event", this::announce, "hub", this::amend);
    }

    public static ApplyEndpoint.Call to(EdgeWriter edges) {
        return (message, timeout) -> applyToEdge(edges, message, timeout);
    }

    private static CompletableFuture<Void> applyToEdge(EdgeWriter edges, Message message, Duration timeout) {
        CopyKey copy = message.getHeader(Headers.COPY, CopyKey.class);
        if (copy == null || !(message.getBody() instanceof Action.Call call)) {
            throw new DroverException(ApplyEndpoint.NO_OWNER);
        }
        return edges.perform(copy, call, timeout).thenAccept(outcome -> {
            message.setBody(outcome);
            Headers.setCase(message, outcome);
        });
    }

    private CompletableFuture<Void> announce(Message message, Duration timeout) {
        return answer(message, statuses.announce(message.getBody(CanonicalJson.class), timeout));
    }

    private CompletableFuture<Void> amend(Message message, Duration timeout) {
        if (!(message.getBody() instanceof HubWrite.Write write)) {
            throw new DroverException("apply:hub is for Drover's own routes; use apply:edge or apply:status");
        }
        return answer(message, statuses.amend(write, timeout));
    }

    private CompletableFuture<Void> applyStatus(Message message, Duration timeout) {
        if (!(message.getBody() instanceof StatusWrite write)) {
            throw new DroverException(ApplyEndpoint.NO_OWNER);
        }
        return answer(message, statuses.write(write, timeout));
    }

    private static CompletableFuture<Void> answer(Message message, CompletableFuture<StatusWriter.Result> request) {
        return request.thenAccept(result -> {
            message.setBody(result);
            Headers.setCase(message, result.verdict());
        });
    }
}
