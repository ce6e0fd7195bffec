package dev.drover.edge;

import dev.drover.model.CopyKey;
import dev.drover.plan.Action;
import dev.drover.plan.Outcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Performs one call on an edge. It decides nothing, and never fails: a refusal is an outcome. */
@FunctionalInterface
public interface EdgeWriter {
    CompletableFuture<Outcome> perform(CopyKey copy, Action.Call call, Duration timeout);
}
