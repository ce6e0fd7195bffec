package dev.drover.mailbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Watch;
import dev.drover.model.Edge;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import dev.drover.model.Ticker;
import dev.drover.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The watches that fill {@link Mailboxes}. They start and end together, since a part of a mailbox means nothing. */
public final class MailboxWatches implements Tidings, AutoCloseable {
    private final Ticker ticker;
    private final Mailboxes mailboxes;
    private final List<Resource> resources;
    private final BiFunction<Resource, Watch.Listener, Watch> starter;
    private final Supplier<Collection<String>> edges;
    private final List<Watch> watches = new ArrayList<>();
    private final Set<Kind> listed = ConcurrentHashMap.newKeySet();
    private volatile OptionalLong openSince = OptionalLong.empty();
    private volatile Optional<Throwable> failure = Optional.empty();
    private boolean isClosed;

    private MailboxWatches(
            Ticker ticker,
            Mailboxes mailboxes,
            List<Resource> resources,
            BiFunction<Resource, Watch.Listener, Watch> starter,
            Supplier<Collection<String>> edges) {
        this.ticker = ticker;
        this.mailboxes = mailboxes;
        this.resources = resources;
        this.starter = starter;
        this.edges = edges;
    }

    /** Three watches for the whole fleet. The edges are told when the listings end. */
    public static MailboxWatches ofAll(ApiServer hub, Store store, Mailboxes mailboxes) {
        return new MailboxWatches(
                store.ticker(),
                mailboxes,
                List.of(Addresses.WORKS, Addresses.INDEXES, Addresses.LEASES),
                (resource, listener) -> Watch.start(
                        hub,
                        resource,
                        resource.preferredVersion(),
                        resource.equals(Addresses.LEASES) ? Map.of(Addresses.LEASE_LABEL, "true") : Map.of(),
                        listener),
                () -> store.hub().edges().stream()
                        .filter(Edge::isPull)
                        .map(Edge::name)
                        .toList());
    }

    /** An agent's. */
    public static MailboxWatches ofOne(ApiServer hub, Ticker ticker, Mailboxes mailboxes, String edge) {
        return new MailboxWatches(
                ticker,
                mailboxes,
                List.of(Addresses.WORKS, Addresses.INDEXES),
                (resource, listener) -> Watch.inNamespace(hub, resource, Addresses.namespace(edge), listener),
                () -> List.of(edge));
    }

    @Override
    public OptionalLong openSince() {
        return openSince;
    }

    @Override
    public Optional<Throwable> failure() {
        return failure;
    }

    /** Whether they are listing or following. If one has broken, this ends the others. */
    public synchronized boolean areRunning() {
        if (watches.stream().anyMatch(Watch::isBroken)) {
            stop();
        }
        return !watches.isEmpty();
    }

    /** Starts them, unless they are running. */
    public synchronized void follow() {
        if (!isClosed && !areRunning()) {
            resources.forEach(resource -> watches.add(starter.apply(resource, new Intake(resource.kind()))));
        }
    }

    public synchronized void stop() {
        watches.forEach(Watch::close);
        watches.clear();
        listed.clear();
        openSince = OptionalLong.empty();
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        stop();
    }

    private final class Intake implements Watch.Listener {
        private final Kind kind;

        Intake(Kind kind) {
            this.kind = kind;
        }

        @Override
        public void saw(ObjectKey key, ObjectNode object) {
            mailboxes.saw(key, object, listed.contains(kind));
        }

        @Override
        public void gone(ObjectKey key) {
            mailboxes.gone(key);
        }

        @Override
        public void listed(Set<ObjectKey> keys) {
            mailboxes.retain(kind, keys);
            listed.add(kind);
            if (listed.size() == resources.size()) {
                failure = Optional.empty();
                openSince = OptionalLong.of(ticker.nanos());
                edges.get().forEach(mailboxes::announce);
            }
        }

        @Override
        public void failed(Throwable cause) {
            boolean isNews = failure.isEmpty();
            failure = Optional.of(cause);
            if (isNews) {
                edges.get().forEach(mailboxes::announce);
            }
        }
    }
}
