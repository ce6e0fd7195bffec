package dev.drover.hub;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.DroverException;
import dev.drover.kube.ClientExceptions;
import dev.drover.ledger.HubLedgerCodec;
import dev.drover.ledger.Ledger;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Reads, caches and updates the hub's ledger ConfigMap. Any thread may call it. Reads and updates run one after
 * another, and each read checks that the epoch in the ledger has not fallen.
 */
public final class HubLedger {
    /** The name of the ConfigMap is this prefix and the hub's id. */
    public static final String PREFIX = "hub-ledger-";

    /** The key under which {@code drover release} leaves its request. */
    public static final String RELEASE = "release";

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** Reads and writes the ConfigMap. */
    public interface Storage {
        CompletableFuture<Ledger> read();

        /** Fails with a conflict if the ConfigMap has changed since the ledger was read. */
        CompletableFuture<Ledger> write(Ledger ledger);
    }

    /** The next ledger, and a callback that runs once it is saved, before any other read or update. */
    public record Change(Ledger next, Runnable then) {}

    private final Storage storage;
    private final Runnable onEpochFall;
    private volatile Ledger ledger;

    @GuardedBy("this")
    private CompletableFuture<Void> lastStep = completedFuture(null);

    public HubLedger(Storage storage, Ledger ledger, Runnable onEpochFall) {
        this.storage = storage;
        this.ledger = ledger;
        this.onEpochFall = onEpochFall;
    }

    public static CompletableFuture<HubLedger> open(HubConnection hub, String hubId) {
        Storage storage = new Storage() {
            @Override
            public CompletableFuture<Ledger> read() {
                return Ledger.read(hub.server(), PREFIX + hubId, TIMEOUT);
            }

            @Override
            public CompletableFuture<Ledger> write(Ledger next) {
                return next.write(hub.server());
            }
        };
        return storage.read().thenApply(stored -> new HubLedger(storage, stored, hub::restartPipeline));
    }

    public Ledger current() {
        return ledger;
    }

    public CompletableFuture<Void> refresh() {
        return enqueue(this::read);
    }

    /** Writes only if there is a change, or no ledger yet. The function is called again after a conflict. */
    public CompletableFuture<Void> update(Function<Ledger, Change> change) {
        return enqueue(() -> attempt(change).exceptionallyCompose(failure -> {
            int code = ClientExceptions.code(failure);
            return code == 409 || code == 404 ? read().thenCompose(read -> attempt(change)) : failedFuture(failure);
        }));
    }

    private synchronized CompletableFuture<Void> enqueue(Supplier<CompletableFuture<Void>> step) {
        lastStep = lastStep.exceptionally(earlier -> null).thenCompose(earlier -> step.get());
        return lastStep;
    }

    private CompletableFuture<Void> read() {
        return storage.read().thenAccept(stored -> {
            long storedEpoch = HubLedgerCodec.epoch(stored).value();
            if (storedEpoch < HubLedgerCodec.epoch(ledger).value()) {
                onEpochFall.run();
                throw new DroverException("the hub's counter has fallen, as after a restore");
            }
            ledger = stored;
        });
    }

    private CompletableFuture<Void> attempt(Function<Ledger, Change> function) {
        Change change = function.apply(ledger);
        CompletableFuture<Ledger> saved = ledger.exists() && change.next().equals(ledger)
                ? completedFuture(ledger)
                : storage.write(change.next());
        return saved.thenAccept(stored -> {
            ledger = stored;
            change.then().run();
        });
    }
}
