package dev.drover.delivery;

import dev.drover.core.CopyKey;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Drover's access to the edges' API servers for delivery. It decides nothing. */
public interface EdgeWriter {
    /** Performs one call. The result never fails: a refusal is an outcome. */
    CompletableFuture<RequestOutcome> perform(CopyKey copy, Action.Call call, Duration timeout);

    /** Ends once the edge's ledger has the hub's present count, which the edges route writes; or fails. */
    CompletableFuture<Void> recordCount(String edge);
}
