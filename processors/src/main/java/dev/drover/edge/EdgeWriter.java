package dev.drover.edge;

import dev.drover.model.CopyKey;
import dev.drover.plan.Action;
import dev.drover.plan.Outcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Drover's access to the edges' API servers for delivery. It decides nothing. */
public interface EdgeWriter {
    /** Performs one call. The result never fails: a refusal is an outcome. */
    CompletableFuture<Outcome> perform(CopyKey copy, Action.Call call, Duration timeout);

    /** Ends once the edge's ledger has the hub's present count, which the edges route writes; or fails. */
    CompletableFuture<Void> recordCount(String edge);
}
