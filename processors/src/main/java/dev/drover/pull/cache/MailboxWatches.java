package dev.drover.pull.cache;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.core.TransportType;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.watch.ListWatch;
import dev.drover.pull.format.MailboxNames;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Runs the watches that fill {@link MailboxCache}. They start and stop together, since part of a mailbox means nothing.
 * Route threads start and stop them, and the client's threads deliver their events.
 */
public final class MailboxWatches implements MailboxCacheSync, AutoCloseable {
    private interface Starter {
        ListWatch start(ApiResource resource, ListWatch.Listener listener);
    }

    private final Ticker ticker;
    private final MailboxCache mailboxes;
    private final List<ApiResource> resources;
    private final Starter starter;
    private final Supplier<Collection<String>> edges;

    @GuardedBy("this")
    private final List<ListWatch> watches = new ArrayList<>();

    private final Set<Kind> listed = ConcurrentHashMap.newKeySet();
    private volatile OptionalLong syncedSince = OptionalLong.empty();
    private volatile Optional<Throwable> failure = Optional.empty();

    @GuardedBy("this")
    private boolean isClosed;

    private MailboxWatches(
            Ticker ticker,
            MailboxCache mailboxes,
            List<ApiResource> resources,
            Starter starter,
            Supplier<Collection<String>> edges) {
        this.ticker = ticker;
        this.mailboxes = mailboxes;
        this.resources = resources;
        this.starter = starter;
        this.edges = edges;
    }

    /** Three watches for the whole fleet. Each pull edge gets a change event when the lists end. */
    public static MailboxWatches ofAll(KubeClient hub, HubQueries hubCache, Ticker ticker, MailboxCache mailboxes) {
        List<ApiResource> resources = List.of(MailboxNames.WORKS, MailboxNames.INDEXES, MailboxNames.LEASES);
        Starter starter = (resource, listener) -> {
            Map<String, String> labels =
                    resource.equals(MailboxNames.LEASES) ? Map.of(MailboxNames.LEASE_LABEL, "true") : Map.of();
            return ListWatch.start(hub, resource, resource.preferredVersion(), labels, listener);
        };
        return new MailboxWatches(ticker, mailboxes, resources, starter, () -> hubCache.edgeNames(TransportType.PULL));
    }

    /** The watches of an agent, on its own mailbox. */
    public static MailboxWatches ofOne(KubeClient hub, Ticker ticker, MailboxCache mailboxes, String edge) {
        List<ApiResource> resources = List.of(MailboxNames.WORKS, MailboxNames.INDEXES);
        Starter starter =
                (resource, listener) -> ListWatch.inNamespace(hub, resource, MailboxNames.namespace(edge), listener);
        return new MailboxWatches(ticker, mailboxes, resources, starter, () -> List.of(edge));
    }

    @Override
    public OptionalLong syncedSince() {
        return syncedSince;
    }

    @Override
    public Optional<Throwable> failure() {
        return failure;
    }

    /** If one watch has broken, this stops the others. */
    public synchronized boolean areRunning() {
        if (watches.stream().anyMatch(ListWatch::isBroken)) {
            stop();
        }
        return !watches.isEmpty();
    }

    /** Does nothing if the watches are running. */
    public synchronized void start() {
        if (!isClosed && !areRunning()) {
            resources.forEach(resource -> watches.add(starter.start(resource, new CacheUpdater(resource.kind()))));
        }
    }

    public synchronized void stop() {
        watches.forEach(ListWatch::close);
        watches.clear();
        listed.clear();
        syncedSince = OptionalLong.empty();
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        stop();
    }

    private final class CacheUpdater implements ListWatch.Listener {
        private final Kind kind;

        CacheUpdater(Kind kind) {
            this.kind = kind;
        }

        @Override
        public void onUpsert(ObjectKey key, ObjectNode object) {
            mailboxes.onUpsert(key, object, listed.contains(kind));
        }

        @Override
        public void onDelete(ObjectKey key) {
            mailboxes.onDelete(key);
        }

        @Override
        public void onSynced(Set<ObjectKey> keys) {
            mailboxes.retain(kind, keys);
            listed.add(kind);
            if (listed.size() == resources.size()) {
                failure = Optional.empty();
                syncedSince = OptionalLong.of(ticker.nanos());
                edges.get().forEach(mailboxes::publishChange);
            }
        }

        @Override
        public void onFailure(Throwable cause) {
            boolean hasChanged = failure.isEmpty();
            failure = Optional.of(cause);
            if (hasChanged) {
                edges.get().forEach(mailboxes::publishChange);
            }
        }
    }
}
