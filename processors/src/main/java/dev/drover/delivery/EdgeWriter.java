package dev.drover.delivery;

import dev.drover.core.CopyKey;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Sends delivery's requests to an edge's API server. It performs what {@code ActionPlanner} has decided. */
public interface EdgeWriter {
    /**
     * Performs one request. The future never fails, because a refusal is an outcome.
     *
     * @param user the user to impersonate; empty to use Drover's own rights
     */
    CompletableFuture<RequestOutcome> perform(CopyKey copy, Action.Call call, Optional<String> user, Duration timeout);

    /** Completes once the edges route has written the hub's present counter to the edge's ledger, or fails. */
    CompletableFuture<Void> awaitCounterInLedger(String edge);
}
