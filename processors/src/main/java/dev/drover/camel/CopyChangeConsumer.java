package dev.drover.camel;

import dev.drover.camel.contract.Headers;
import dev.drover.camel.queue.ChangeBusConsumer;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.Ticker;
import dev.drover.kamelet.EdgeSourceCache;
import dev.drover.kamelet.ExpectedCopies;
import dev.drover.kamelet.SourceBodyMapper;
import dev.drover.state.ChangeEvent;
import dev.drover.state.EdgeState;
import dev.drover.state.VisibilityListener;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.Message;
import org.apache.camel.Processor;

/**
 * The consumer of {@code watch:edges}: emits each copy that is cached at its start, and each later change. A user's
 * route is also told when a copy becomes unreachable, and when it is back. Watch threads only add to the queue; the
 * consumer's one thread makes the messages.
 */
final class CopyChangeConsumer extends ChangeBusConsumer {
    /** A copy has become unreachable, or is back. The key holds the version, since the edge may be forgotten. */
    private record VisibilityChange(CopyKey copy, String version) {
        @Override
        public String toString() {
            return copy.toString();
        }
    }

    /** The queue key that runs {@link #pollUnreachableSinceStart}. It makes no message itself. */
    private static final String POLL = "poll";

    private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);

    private final WatchEndpoint endpoint;
    private final EdgeSourceCache cache;
    private final VisibilityListener visibilityListener = this::onVisibilityChange;

    /** What the last poll found. Only the consumer's thread uses it. */
    private Set<ExpectedCopies.Entry> unreachableSinceStart = Set.of();

    CopyChangeConsumer(WatchEndpoint endpoint, Processor processor, Ticker ticker, EdgeSourceCache cache) {
        super(endpoint, processor, ticker, cache.edgeStates().changes());
        this.endpoint = endpoint;
        this.cache = cache;
    }

    @Override
    protected void onEvent(ChangeEvent event) {
        boolean isHandled = endpoint.emitsKeys() && event instanceof ChangeEvent.OfCopy copy && copy.isHandled();
        if (!isHandled && endpoint.admits(event) && !isCoveredByPendingList(event)) {
            queue.add(event, false);
        }
    }

    /** The pipeline can do nothing with a copy while its kind is being listed, and requeues all once the list ends. */
    private boolean isCoveredByPendingList(ChangeEvent event) {
        if (!endpoint.emitsKeys() || !endpoint.emitsListed() || !(event instanceof ChangeEvent.OfCopy copy)) {
            return false;
        }
        Optional<EdgeState.Watched> watched =
                cache.edgeStates().get(copy.key().edge()).watched(event.kind());
        return watched.isPresent() && watched.get().syncState().isPending();
    }

    private void onVisibilityChange(String edge, Kind kind, String version) {
        if (endpoint.kindFilter().admits(kind)) {
            cache.copies()
                    .on(edge, (key, copy) -> key.is(kind) && copy.observed() != null)
                    .forEach(copy -> queue.add(new VisibilityChange(copy, version), false));
        }
    }

    @Override
    protected void queueExisting() {
        if (!endpoint.emitsKeys() && endpoint.emitsStatus()) {
            cache.edgeStates().addListener(visibilityListener);
            queue.add(POLL, false);
        }
        cache.copies()
                .all((key, copy) -> copy.observed() != null)
                .forEach(key -> onEvent(new ChangeEvent.OfCopy(ChangeEvent.Type.CHANGED, key)));
        endpoint.startWatches();
    }

    @Override
    protected void doStop() throws Exception {
        cache.edgeStates().removeListener(visibilityListener);
        super.doStop();
    }

    @Override
    protected boolean fill(Message message, Object key) {
        if (key instanceof ChangeEvent event) {
            return fillWithEvent(message, event);
        }
        if (key instanceof VisibilityChange change) {
            // Only the edge's watch tells of a deletion. A copy that the cache lacks may have gone with its edge.
            SourceBodyMapper.Body body = SourceBodyMapper.ofEdge(cache, change.copy())
                    .filter(known -> !known.isDeleted())
                    .orElseGet(() -> SourceBodyMapper.unreachable(change.copy(), change.version()));
            fillWithStatus(message, change.copy(), body);
            return true;
        }
        if (key instanceof ExpectedCopies.Entry entry) {
            fillWithStatus(message, entry.copy(), SourceBodyMapper.unreachable(entry.copy(), entry.version()));
            return unreachableSinceStart.contains(entry) && cache.isUnreachableSinceStart(entry.copy());
        }
        pollUnreachableSinceStart();
        return false;
    }

    /** No event announces a copy on an edge that has never answered, so each poll is compared with the one before. */
    private void pollUnreachableSinceStart() {
        queue.addAfter(POLL, POLL_INTERVAL);
        Set<ExpectedCopies.Entry> before = unreachableSinceStart;
        unreachableSinceStart = cache.unreachableSinceStart(endpoint.kindFilter());
        unreachableSinceStart.stream()
                .filter(entry -> !before.contains(entry))
                .forEach(entry -> queue.add(entry, false));
    }

    private boolean fillWithEvent(Message message, ChangeEvent event) {
        WatchEndpoint.setEventHeaders(message, event);
        if (endpoint.emitsKeys()) {
            message.setBody(event.key());
        } else if (event instanceof ChangeEvent.OfCopy changed) {
            Optional<SourceBodyMapper.Body> body = SourceBodyMapper.ofEdge(cache, changed.key());
            body.ifPresent(known -> setCopyBody(message, known));
            return body.isPresent();
        } else {
            WatchEndpoint.setMapBody(message, SourceBodyMapper.empty());
        }
        return true;
    }

    private static void fillWithStatus(Message message, CopyKey copy, SourceBodyMapper.Body body) {
        WatchEndpoint.setEventHeaders(message, new ChangeEvent.OfCopy(ChangeEvent.Type.STATUS, copy));
        setCopyBody(message, body);
    }

    private static void setCopyBody(Message message, SourceBodyMapper.Body body) {
        WatchEndpoint.setMapBody(message, body);
        message.setHeader(Headers.READY, body.isReady());
        message.setHeader(Headers.UNREACHABLE, body.isUnreachable());
    }
}
