package dev.drover.gateway.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.access.HubRight;
import dev.drover.gateway.access.HubUser;
import dev.drover.gateway.access.HubUserReviewer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;

/**
 * Asks the hub about many rights of one user, a few at a time. Only a few long scans run at once, so that callers
 * cannot load the hub through the gateway. Any thread may call it.
 */
final class ReviewScanner {
    private static final int BATCH = 12;
    private static final int MAX_LONG_SCANS = 4;

    private final HubUserReviewer users;
    private final Semaphore longScans = new Semaphore(MAX_LONG_SCANS);

    ReviewScanner(HubUserReviewer users) {
        this.users = users;
    }

    CompletableFuture<List<HubRight>> allowedAmong(HubUser user, List<HubRight> rights) {
        int permits = rights.size() > BATCH ? 1 : 0;
        if (!longScans.tryAcquire(permits)) {
            throw GatewayHttp.refusal(429, "the gateway is checking the rights of other callers");
        }
        Queue<HubRight> allowed = new ConcurrentLinkedQueue<>();
        CompletableFuture<Void> scan = completedFuture(null);
        for (int from = 0; from < rights.size(); from += BATCH) {
            List<HubRight> batch = rights.subList(from, Math.min(rights.size(), from + BATCH));
            scan = scan.thenCompose(earlier -> CompletableFuture.allOf(batch.stream()
                    .map(right -> users.allows(user, right).thenApply(isAllowed -> isAllowed && allowed.add(right)))
                    .toArray(CompletableFuture<?>[]::new)));
        }
        return scan.whenComplete((done, failure) -> longScans.release(permits)).thenApply(done -> List.copyOf(allowed));
    }
}
