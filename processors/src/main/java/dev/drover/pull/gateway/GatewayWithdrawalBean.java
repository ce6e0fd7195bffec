package dev.drover.pull.gateway;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.Ticker;
import dev.drover.safety.DeletionConfirmationGate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.Header;

/**
 * The bean {@code gatewayWithdrawals}: remembers the gateway edges whose shared copies wait for a deletion permit, and
 * hands those copies out a batch at a time. Any thread may call it.
 */
public final class GatewayWithdrawalBean {
    /**
     * Each batch lists every EdgeCluster and has the brake look at every waiting copy, so batches are large. This many
     * copies are still ordered off their edges well before their permits expire. A batch ends with a whole edge.
     */
    private static final int BATCH_SIZE = 200_000;

    private final SharedCopyReconciler sharedCopies;
    private final Ticker ticker;

    /** The ticker time at which each edge first asked, in that order. */
    @GuardedBy("this")
    private final Map<String, Long> askedAt = new LinkedHashMap<>();

    public GatewayWithdrawalBean(SharedCopyReconciler sharedCopies, Ticker ticker) {
        this.sharedCopies = sharedCopies;
        this.ticker = ticker;
    }

    public synchronized void add(@Header(Headers.EDGE) String edge) {
        askedAt.putIfAbsent(edge, ticker.nanos());
    }

    public synchronized boolean isAnyWaiting() {
        return !askedAt.isEmpty();
    }

    /** The copies that still need a permit, on the edges that have waited longest and for the grace period at least. */
    public List<CopyKey> nextBatch() {
        List<CopyKey> batch = new ArrayList<>();
        while (batch.size() < BATCH_SIZE) {
            Optional<String> edge = pollDue();
            if (edge.isEmpty()) {
                break;
            }
            batch.addAll(sharedCopies.awaitingPermit(edge.get()));
        }
        return batch;
    }

    private synchronized Optional<String> pollDue() {
        Optional<String> due = askedAt.entrySet().stream()
                .findFirst()
                .filter(first -> ticker.hasPassed(DeletionConfirmationGate.GRACE, first.getValue()))
                .map(Map.Entry::getKey);
        due.ifPresent(askedAt::remove);
        return due;
    }
}
