package dev.drover.kamelet;

import static dev.drover.core.MessageText.oneLine;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.Ticker;
import dev.drover.hub.HubConnection;
import dev.drover.hub.HubWatches;
import dev.drover.state.HubCache;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the hub watches for the kinds that users' sources ask for, in an application that has no pipeline. Camel adds
 * kinds as it creates routes, the kamelets' timer starts each probe, and the client's threads finish it.
 */
final class HubWatchSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(HubWatchSupervisor.class);

    private final Set<KindFilter> filters = new CopyOnWriteArraySet<>();
    private final Set<String> loggedMissingKinds = new CopyOnWriteArraySet<>();
    private final AtomicBoolean isProbing = new AtomicBoolean();
    private final HubCache hubCache;
    private final HubWatches watches;

    HubWatchSupervisor(HubCache hubCache, Ticker ticker, HubConnection hub) {
        this.hubCache = hubCache;
        this.watches =
                new HubWatches(hubCache, ticker, hub, kind -> filters.stream().anyMatch(each -> each.admits(kind)));
    }

    void include(KindFilter kinds) {
        if (filters.add(kinds)) {
            watches.requestDiscovery();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The last stage takes every result.
    void reconcile() {
        if (filters.isEmpty() || isProbing.getAndSet(true)) {
            return;
        }
        watches.probe()
                .thenCompose(reached -> watches.isDiscoveryDue()
                        ? watches.discover().thenAccept(this::syncWatches)
                        : CompletableFuture.completedFuture(null))
                .whenComplete((done, failure) -> {
                    if (failure instanceof Exception cause) {
                        watches.recordProbeFailure(cause);
                    }
                    isProbing.set(false);
                });
    }

    private void syncWatches(ApiDiscovery discovery) {
        List<KindFilter> asked = List.copyOf(filters);
        watches.syncWatches(discovery);
        asked.stream()
                .flatMap(kinds ->
                        kinds.missingFrom(hubCache.discovery().resources().keySet()).stream())
                .filter(loggedMissingKinds::add)
                .forEach(name -> LOG.warn("The hub has no kind {} that Drover follows; waiting for it", oneLine(name)));
    }

    void close() {
        watches.close();
    }
}
