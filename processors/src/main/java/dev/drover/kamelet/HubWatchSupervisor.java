package dev.drover.kamelet;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.MessageText;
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

/** Keeps the hub's objects of some kinds in a store, where no pipeline does. */
final class HubWatchSupervisor implements WatchSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(HubWatchSupervisor.class);

    private final Set<KindFilter> wanted = new CopyOnWriteArraySet<>();
    private final Set<String> missed = new CopyOnWriteArraySet<>();
    private final AtomicBoolean isBusy = new AtomicBoolean();
    private final HubCache hubCache;
    private final HubWatches watches;

    HubWatchSupervisor(HubCache hubCache, Ticker ticker, HubConnection hub) {
        this.hubCache = hubCache;
        this.watches =
                new HubWatches(hubCache, ticker, hub, kind -> wanted.stream().anyMatch(each -> each.admits(kind)));
    }

    void include(KindFilter kinds) {
        if (wanted.add(kinds)) {
            watches.expectChange();
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The last stage takes every result.
    public void look() {
        if (wanted.isEmpty() || isBusy.getAndSet(true)) {
            return;
        }
        watches.probe()
                .thenCompose(reached -> watches.isDiscoveryDue()
                        ? watches.discover().thenAccept(this::follow)
                        : CompletableFuture.completedFuture(null))
                .whenComplete((done, failure) -> {
                    if (failure instanceof Exception cause) {
                        watches.lose(cause);
                    }
                    isBusy.set(false);
                });
    }

    private void follow(ApiDiscovery discovery) {
        List<KindFilter> asked = List.copyOf(wanted);
        watches.follow(discovery);
        asked.stream()
                .flatMap(kinds ->
                        kinds.missingFrom(hubCache.catalog().resources().keySet()).stream())
                .filter(missed::add)
                .forEach(word -> LOG.warn(
                        "The hub has no kind {} that Drover follows; waiting for it", MessageText.oneLine(word)));
    }

    @Override
    public void close() {
        watches.close();
    }
}
