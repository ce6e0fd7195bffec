package dev.drover.camel;

import dev.drover.camel.contract.Headers;
import dev.drover.camel.queue.ChangeBusConsumer;
import dev.drover.camel.queue.WorkQueue;
import dev.drover.core.CopyKey;
import dev.drover.kamelet.ExpectedCopies;
import dev.drover.kamelet.KindFilter;
import dev.drover.kamelet.RouteOwnerId;
import dev.drover.kamelet.SourceBodyMapper;
import dev.drover.kamelet.UnseenCopies;
import dev.drover.state.ChangeEvent;
import dev.drover.state.Store;
import dev.drover.state.VisibilityListener;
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
    private Optional<RouteOwnerId> owner = Optional.empty();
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
        this.owner = RouteOwnerId.parse(name);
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
        UnseenCopies unseen = new UnseenCopies(store.copies(), store.edgeStates(), kinds, view.expected());
        Consumer consumer =
                new ChangeBusConsumer(
                        this,
                        processor,
                        queue,
                        isHub ? store.hubCache().changes() : store.edgeStates().changes()) {
                    @Override
                    protected void hear(ChangeEvent event) {
                        if (admits(event) && !isCovered(event, store)) {
                            queue.add(event, false);
                        }
                    }

                    @Override
                    protected void catchUp() {
                        if (!isHub && !emitsKeys && emitsStatus) {
                            store.edgeStates().addListener(listener);
                            queue.add(FIND_UNSEEN, false);
                        }
                        present(store).forEach(this::hear);
                        view.open().run();
                    }

                    @Override
                    protected void doStop() throws Exception {
                        store.edgeStates().removeListener(listener);
                        super.doStop();
                    }

                    @Override
                    protected boolean fill(Message message, Object key) {
                        if (key.equals(FIND_UNSEEN)) {
                            queue.addAfter(FIND_UNSEEN, FIND_UNSEEN_EVERY);
                            unseen.takeNew().forEach(entry -> queue.add(entry, false));
                            return false;
                        }
                        if (key instanceof ExpectedCopies.Entry entry) {
                            describe(message, new ChangeEvent.OfCopy(ChangeEvent.Type.STATUS, entry.copy()));
                            put(message, SourceBodyMapper.unreachable(entry.copy(), entry.version()), true);
                            return unseen.isDue(entry);
                        }
                        if (key instanceof VisibilityChange change) {
                            fillWithVisibility(message, change, store);
                            return true;
                        }
                        ChangeEvent event = (ChangeEvent) key;
                        describe(message, event);
                        message.setBody(event.key());
                        return emitsKeys || fillWithMap(message, event, store);
                    }
                };
        configureConsumer(consumer);
        return consumer;
    }

    private Stream<ChangeEvent> present(Store store) {
        return isHub
                ? store.hubCache().keys().map(key -> new ChangeEvent.OfObject(ChangeEvent.Type.CHANGED, key))
                : store.copies()
                        .all((key, copy) -> copy.seen() != null)
                        .map(key -> new ChangeEvent.OfCopy(ChangeEvent.Type.CHANGED, key));
    }

    private boolean admits(ChangeEvent event) {
        return (emitsStatus || event.type() != ChangeEvent.Type.STATUS)
                && (emitsListed || event.type() != ChangeEvent.Type.LISTED)
                && kinds.admits(event.kind());
    }

    /** The pipeline can do nothing with a copy while its kind is being listed, and looks at all once that ends. */
    private boolean isCovered(ChangeEvent event, Store store) {
        return emitsKeys
                && emitsListed
                && event instanceof ChangeEvent.OfCopy copy
                && store.edgeStates()
                        .get(copy.key().edge())
                        .watched(event.kind())
                        .filter(watched -> watched.listing().isPending())
                        .isPresent();
    }

    static void describe(Message message, ChangeEvent event) {
        message.setHeader(Headers.EVENT, event.type().name());
        message.setHeader(Headers.KIND, event.kind().name());
        if (event instanceof ChangeEvent.OfObject changed) {
            Headers.describe(message, changed.key());
        } else if (event instanceof ChangeEvent.OfCopy changed) {
            Headers.describe(message, changed.key());
        } else if (event instanceof ChangeEvent.OfEdgeKind listed) {
            message.setHeader(Headers.EDGE, listed.key().edge());
        }
    }

    private static boolean fillWithMap(Message message, ChangeEvent event, Store store) {
        Optional<SourceBodyMapper.Body> body =
                Optional.of(new SourceBodyMapper.Body(new LinkedHashMap<>(), false, false));
        if (event instanceof ChangeEvent.OfObject changed) {
            body = Optional.of(SourceBodyMapper.ofHub(store.hubCache(), changed.key()));
        } else if (event instanceof ChangeEvent.OfCopy changed) {
            body = SourceBodyMapper.ofEdge(store.copies(), store.edgeStates(), changed.key());
        }
        body.ifPresent(known -> put(message, known, event instanceof ChangeEvent.OfCopy));
        return body.isPresent();
    }

    /** Only the edge's watch tells of a deletion. A copy that the store lacks may have been forgotten with its edge. */
    private static void fillWithVisibility(Message message, VisibilityChange change, Store store) {
        describe(message, new ChangeEvent.OfCopy(ChangeEvent.Type.STATUS, change.copy()));
        SourceBodyMapper.Body body = SourceBodyMapper.ofEdge(store.copies(), store.edgeStates(), change.copy())
                .filter(known -> !known.isDeleted())
                .orElseGet(() -> SourceBodyMapper.unreachable(change.copy(), change.version()));
        put(message, body, true);
    }

    private static void put(Message message, SourceBodyMapper.Body body, boolean isCopy) {
        message.removeHeader(Headers.COPY);
        message.setBody(body.map());
        message.setHeader(Headers.DELETED, body.isDeleted());
        if (isCopy) {
            message.setHeader(Headers.READY, body.isReady());
            message.setHeader(Headers.UNREACHABLE, body.isUnreachable());
        }
    }
}
