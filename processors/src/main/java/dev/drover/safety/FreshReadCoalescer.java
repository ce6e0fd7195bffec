package dev.drover.safety;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ObjectKey;
import dev.drover.hub.HubReader;
import dev.drover.state.HubCache;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets the batches of unwanted copies that come during one fresh read of the hub share the next. Each read lists every
 * EdgeCluster, so in a large fleet a read for each batch would overload the hub. Any thread may call it.
 */
public final class FreshReadCoalescer {

    /** The next read waits at most this long for each edge, so a read that hangs delays the others little. */
    private static final Duration PATIENCE_PER_EDGE = Duration.ofMillis(1);

    private final HubReader reader;
    private final HubQueries hub;

    /** Completes when the last read to start has ended, or has had its time. */
    @GuardedBy("this")
    private CompletableFuture<?> turn = CompletableFuture.completedFuture(null);

    @GuardedBy("this")
    private @Nullable Read next;

    private record Read(Set<ObjectKey> objects, CompletableFuture<HubCache> result) {}

    public FreshReadCoalescer(HubReader reader, HubQueries hub) {
        this.reader = reader;
        this.hub = hub;
    }

    /** A view of the hub with these objects, from a read that starts after this call. */
    @SuppressWarnings("FutureReturnValueIgnored")
    CompletableFuture<HubCache> snapshot(Collection<ObjectKey> objects) {
        Read read = new Read(new HashSet<>(objects), new CompletableFuture<>());
        CompletableFuture<?> awaited;
        synchronized (this) {
            if (next != null) {
                next.objects().addAll(objects);
                return next.result();
            }
            next = read;
            awaited = turn;
        }
        awaited.thenCompose(over -> reader.snapshot(begin(read))).whenComplete((fresh, failure) -> {
            if (failure == null) {
                read.result().complete(fresh);
            } else {
                read.result().completeExceptionally(failure);
            }
        });
        return read.result();
    }

    private synchronized Set<ObjectKey> begin(Read read) {
        next = null;
        turn = read.result()
                .handle((fresh, failure) -> null)
                .completeOnTimeout(
                        null, PATIENCE_PER_EDGE.multipliedBy(hub.edgeCount()).toNanos(), TimeUnit.NANOSECONDS);
        return read.objects();
    }
}
