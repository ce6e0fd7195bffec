package dev.drover.gateway.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.MessageText;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.kube.ClientExceptions;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds an agent's {@link KnownAddresses}, and keeps the edge's stored copy up to date. An edge that does not answer
 * delays no dial for long, and is written once it is back. Any thread may call it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class AddressCache {
    private static final Logger LOG = LoggerFactory.getLogger(AddressCache.class);

    private final AddressStore store;
    private final Executor retryLater;

    @GuardedBy("this")
    private KnownAddresses known;

    /** What a restart would begin with. Null until the edge has answered. */
    @GuardedBy("this")
    private @Nullable KnownAddresses stored;

    /** Once the gateway has admitted the agent, that outranks whatever the edge has stored. */
    @GuardedBy("this")
    private boolean isConfirmed;

    @GuardedBy("this")
    private boolean isWriting;

    @GuardedBy("this")
    private boolean hasWarned;

    @GuardedBy("this")
    private boolean isClosed;

    AddressCache(KnownAddresses initial, AddressStore store, Executor retryLater) {
        this.known = initial;
        this.store = store;
        this.retryLater = retryLater;
    }

    /** The result never fails. */
    synchronized CompletableFuture<KnownAddresses> get() {
        return stored != null || isConfirmed
                ? completedFuture(known)
                : store.read().thenAccept(this::load).handle((done, failure) -> known());
    }

    private synchronized void load(Optional<KnownAddresses> found) {
        if (!isConfirmed) {
            known = found.orElse(known);
            stored = known;
        }
    }

    private synchronized KnownAddresses known() {
        return known;
    }

    synchronized void recordAdmission(GatewayAddress address) {
        if (!address.url().equals(known.working().url())) {
            LOG.info("Reached the gateway at its new address {}", address.url());
        }
        isConfirmed = true;
        known = known.afterAdmission(address);
        save();
    }

    synchronized void recordAnnouncement(GatewayAddress published) {
        KnownAddresses next = known.afterAnnouncement(published);
        if (!next.announced().equals(known.announced())) {
            LOG.info(
                    "The gateway has announced another URL or authority; dialling {} next",
                    next.announced().url());
        }
        known = next;
        save();
    }

    private synchronized void save() {
        if (isWriting || isClosed || known.equals(stored)) {
            return;
        }
        isWriting = true;
        KnownAddresses written = known;
        store.write(written).whenComplete((done, failure) -> {
            if (failure == null) {
                endWrite(written);
            } else {
                warnOnce(failure);
                retryLater.execute(() -> endWrite(null));
            }
        });
    }

    /** A write that has failed may still have had its effect, so it leaves the stored copy unknown. */
    private synchronized void endWrite(@Nullable KnownAddresses written) {
        stored = written;
        hasWarned = hasWarned && written == null;
        isWriting = false;
        save();
    }

    private synchronized void warnOnce(Throwable failure) {
        if (!hasWarned && !isClosed) {
            String cause = MessageText.oneLine(ClientExceptions.describe(failure));
            LOG.warn("Cannot store the gateway's address on the edge, and will try again: {}", cause);
        }
        hasWarned = true;
    }

    synchronized void close() {
        isClosed = true;
        store.server().close();
    }
}
