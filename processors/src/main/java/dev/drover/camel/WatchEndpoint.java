package dev.drover.camel;

import dev.drover.guest.Bodies;
import dev.drover.guest.ExpectedCopies;
import dev.drover.guest.KindFilter;
import dev.drover.guest.Owner;
import dev.drover.guest.UnseenCopies;
import dev.drover.model.CopyKey;
import dev.drover.store.Event;
import dev.drover.store.Store;
import dev.drover.store.VisibilityListener;
import dev.drover.work.WorkQueue;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.Consumer;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;

/** Emits one message for each event on the hub, or on the edges. Equal events that are waiting collapse. */
public final class WatchEndpoint extends DefaultEndpoint {
    /** A copy that Drover has lost sight of, or sees again. It has its version, since its edge may be forgotten. */
    private record VisibilityChange(CopyKey copy, String version) {
        @Override
        public String toString() {
            return copy.toString();
        }
    }

    /** The key of the timer that looks for {@link UnseenCopies}. It makes no message itself. */
    private static final String FIND_UNSEEN = "unseen copies";

    private static final Duration FIND_UNSEEN_EVERY = Duration.ofSeconds(2);

    private final boolean isHub;
    private KindFilter kinds = KindFilter.parse("*");
    private Optional<Owner> owner = Optional.empty();
    private boolean emitsStatus = true;
    private boolean emitsListed = true;
    private boolean emitsKeys;

    WatchEndpoint(String uri, WatchComponent component, boolean isHub) {
        super(uri, component);
        this.isHub = isHub;
    }

    /** Only these kinds, separated by commas; {@code *} for all. */
    public void setKinds(String list) {
        this.kinds = KindFilter.parse(list);
    }

    /** On the edges: follow this owner's objects, and not the hub's copies. */
    public void setOwner(String name) {
        this.owner = Owner.parse(name);
    }

    /** Whether to emit changes of status alone. */
    public void setStatus(boolean status) {
        this.emitsStatus = status;
    }

    /** Whether to emit the end of a kind's listing. */
    public void setListed(boolean listed) {
        this.emitsListed = listed;
    }

    /** Whether the body is the key, which the pipeline takes, and not a map. */
    public void setKeys(boolean keys) {
        this.emitsKeys = keys;
    }

    @Override
    public Producer createProducer() {
        throw WatchComponent.noProducer(this);
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        WatchComponent component = (WatchComponent) getComponent();
        WatchComponent.View view = isHub ? component.hub(kinds) : component.edges(owner, kinds);
        Store store = view.store();
        WorkQueue queue = new WorkQueue(store.ticker(), event -> "");
        VisibilityListener listener = (edge, kind, version) -> store.copies()
                .on(edge, (key, copy) -> key.is(kind) && copy.seen() != null && kinds.admits(kind))
                .forEach(copy -> queue.add(new VisibilityChange(copy, version), false));
        UnseenCopies unseen = new UnseenCopies(store, kinds, view.expected());
        Consumer consumer = new FeedConsumer(this, processor, queue, isHub ? store.hubFeed() : store.edgeFeed()) {
            @Override
            void hear(Event event) {
                if (admits(event) && !isCovered(event, store)) {
                    queue.add(event, false);
                }
            }

            @Override
            void catchUp() {
                if (!isHub && !emitsKeys && emitsStatus) {
                    store.edges().addListener(listener);
                    queue.add(FIND_UNSEEN, false);
                }
                present(store).forEach(this::hear);
                view.open().run();
            }

            @Override
            protected void doStop() throws Exception {
                store.edges().removeListener(listener);
                super.doStop();
            }

            @Override
            boolean fill(Message message, Object key) {
                if (key.equals(FIND_UNSEEN)) {
                    queue.addAfter(FIND_UNSEEN, FIND_UNSEEN_EVERY);
                    unseen.takeNew().forEach(entry -> queue.add(entry, false));
                    return false;
                }
                if (key instanceof ExpectedCopies.Entry entry) {
                    describe(message, new Event.OfCopy(Event.Type.STATUS, entry.copy()));
                    put(message, Bodies.unreachable(entry.copy(), entry.version()), true);
                    return unseen.isDue(entry);
                }
                if (key instanceof VisibilityChange change) {
                    fillWithVisibility(message, change, store);
                    return true;
                }
                Event event = (Event) key;
                describe(message, event);
                message.setBody(event.key());
                return emitsKeys || fillWithMap(message, event, store);
            }
        };
        configureConsumer(consumer);
        return consumer;
    }

    private Stream<Event> present(Store store) {
        return isHub
                ? store.hub().keys().map(key -> new Event.OfObject(Event.Type.CHANGED, key))
                : store.copies()
                        .all((key, copy) -> copy.seen() != null)
                        .map(key -> new Event.OfCopy(Event.Type.CHANGED, key));
    }

    private boolean admits(Event event) {
        return (emitsStatus || event.type() != Event.Type.STATUS)
                && (emitsListed || event.type() != Event.Type.LISTED)
                && kinds.admits(event.kind());
    }

    /** The pipeline can do nothing with a copy while its kind is being listed, and looks at all once that ends. */
    private boolean isCovered(Event event, Store store) {
        return emitsKeys
                && emitsListed
                && event instanceof Event.OfCopy copy
                && store.edges()
                        .get(copy.key().edge())
                        .watched(event.kind())
                        .filter(watched -> watched.listing().isPending())
                        .isPresent();
    }

    static void describe(Message message, Event event) {
        message.setHeader(Headers.EVENT, event.type().name());
        message.setHeader(Headers.KIND, event.kind().name());
        if (event instanceof Event.OfObject changed) {
            Headers.describe(message, changed.key());
        } else if (event instanceof Event.OfCopy changed) {
            Headers.describe(message, changed.key());
        } else if (event instanceof Event.OfEdgeKind listed) {
            message.setHeader(Headers.EDGE, listed.key().edge());
        }
    }

    private static boolean fillWithMap(Message message, Event event, Store store) {
        Optional<Bodies.Body> body = Optional.of(new Bodies.Body(new LinkedHashMap<>(), false, false));
        if (event instanceof Event.OfObject changed) {
            body = Optional.of(Bodies.ofHub(store, changed.key()));
        } else if (event instanceof Event.OfCopy changed) {
            body = Bodies.ofEdge(store, changed.key());
        }
        body.ifPresent(known -> put(message, known, event instanceof Event.OfCopy));
        return body.isPresent();
    }

    /** Only the edge's watch tells of a deletion. A copy that the store lacks may have been forgotten with its edge. */
    private static void fillWithVisibility(Message message, VisibilityChange change, Store store) {
        describe(message, new Event.OfCopy(Event.Type.STATUS, change.copy()));
        Bodies.Body body = Bodies.ofEdge(store, change.copy())
                .filter(known -> !known.isDeleted())
                .orElseGet(() -> Bodies.unreachable(change.copy(), change.version()));
        put(message, body, true);
    }

    private static void put(Message message, Bodies.Body body, boolean isCopy) {
        message.removeHeader(Headers.COPY);
        message.setBody(body.map());
        message.setHeader(Headers.DELETED, body.isDeleted());
        if (isCopy) {
            message.setHeader(Headers.READY, body.isReady());
            message.setHeader(Headers.UNREACHABLE, body.isUnreachable());
        }
    }
}
