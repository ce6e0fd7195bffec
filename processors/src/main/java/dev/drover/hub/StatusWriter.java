package dev.drover.hub;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HeaderCases;
import dev.drover.core.Kind;
import dev.drover.spi.HubWrite;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Writes status on the hub, the Events that tell of its changes, and what the dialects add to it. */
public interface StatusWriter {
    @HeaderCases("DroverHubOutcome")
    enum Outcome {
        WRITTEN,
        /** The object has changed or gone. Its event will start the next attempt. */
        STALE,
        /** The hub finds this status invalid, or refuses this Event. */
        INVALID,
        FAILED
    }

    /** The detail is the new resource version, or why the write failed. */
    record Result(Outcome outcome, String detail) {}

    CompletableFuture<Result> write(StatusWrite write, Duration timeout);

    CompletableFuture<Result> writeObject(HubWrite.Write write, Duration timeout);

    /** Creates an Event. One of the same name counts as written. */
    CompletableFuture<Result> createEvent(CanonicalJson event, Duration timeout);

    /** Whether the hub's ledger has a kind, so that objects of it may hold a status of Drover's. */
    boolean isInLedger(Kind kind);

    /** Puts a kind into the hub's ledger. That must succeed before the first status of the kind is written. */
    CompletableFuture<Void> addToLedger(Kind kind);
}
