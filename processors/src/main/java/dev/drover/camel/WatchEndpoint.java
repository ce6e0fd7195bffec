package dev.drover.camel;

import dev.drover.camel.WatchComponent.PipelineCaches;
import dev.drover.camel.contract.Headers;
import dev.drover.camel.queue.ChangeBusConsumer;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.Ticker;
import dev.drover.kamelet.EdgeSourceCache;
import dev.drover.kamelet.KameletRuntime;
import dev.drover.kamelet.KindFilter;
import dev.drover.kamelet.RouteOwnerId;
import dev.drover.kamelet.SourceBodyMapper;
import dev.drover.state.ChangeEvent;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.camel.Category;
import org.apache.camel.Consumer;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/** Emits a message for each change on the hub or the edges. Equal events that are waiting collapse into one. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "watch",
        title = "Drover Watch",
        syntax = "watch:source",
        consumerOnly = true,
        generateConfigurer = false,
        category = Category.CLOUD)
public final class WatchEndpoint extends DefaultEndpoint {
    /** What to watch: hub objects, copies on edges, problems in statuses, or the edges' own objects (for dialects). */
    @UriPath(enums = "hub,edges,problems,originals")
    @Metadata(required = true)
    private final String source;

    /** For hub and edges: only these kinds, separated by commas, or an asterisk for all. */
    @UriParam(javaType = "java.lang.String", defaultValue = "*")
    private KindFilter kinds = KindFilter.parse("*");

    /** For edges: watch what edge-sink sent under this owner id, and not the hub's copies. */
    @UriParam(javaType = "java.lang.String")
    private @Nullable RouteOwnerId owner;

    /** For hub and edges: whether to emit a change of status alone. */
    @UriParam(name = "status", defaultValue = "true")
    private boolean emitsStatus = true;

    /** For hub and edges: whether to emit the end of a kind's list. */
    @UriParam(defaultValue = "true")
    private boolean listed = true;

    /** For hub and edges: whether the body is an internal key, which Drover's own routes take, and not a map. */
    @UriParam
    private boolean keys;

    /** For problems: how long a problem, or its end, must last before it is emitted. */
    @UriParam(defaultValue = "10s")
    private Duration after = Duration.ofSeconds(10);

    private final @Nullable PipelineCaches pipeline;
    private final Ticker ticker;

    WatchEndpoint(
            String uri, WatchComponent component, String source, @Nullable PipelineCaches pipeline, Ticker ticker) {
        super(uri, component);
        this.source = source;
        this.pipeline = pipeline;
        this.ticker = ticker;
    }

    static boolean isForOtherSource(String option, String source) {
        return switch (option.toLowerCase(Locale.ROOT)) {
            case "kinds", "owner", "status", "listed", "keys" -> !source.equals("hub") && !source.equals("edges");
            case "after" -> !source.equals("problems");
            default -> false;
        };
    }

    public void setKinds(String list) {
        this.kinds = KindFilter.parse(list);
    }

    public void setOwner(String name) {
        this.owner = RouteOwnerId.parse(name).orElse(null);
    }

    public void setStatus(boolean status) {
        this.emitsStatus = status;
    }

    public void setListed(boolean listed) {
        this.listed = listed;
    }

    public void setKeys(boolean keys) {
        this.keys = keys;
    }

    public void setAfter(Duration after) {
        this.after = after;
    }

    @Override
    public Producer createProducer() {
        throw new DroverException("nothing can be sent to " + getEndpointBaseUri() + "; use it in a 'from'");
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        Consumer consumer = newConsumer(processor);
        configureConsumer(consumer);
        return consumer;
    }

    private Consumer newConsumer(Processor processor) {
        PipelineCaches shared = sharedCaches();
        return switch (source) {
            case "hub" -> {
                HubQueries hub = shared != null ? shared.hub() : runtime().watchHub(kinds);
                yield new HubChangeConsumer(processor, hub);
            }
            case "edges" -> {
                EdgeSourceCache edges =
                        shared != null ? shared.edges() : runtime().watchEdges(owner, kinds);
                yield new CopyChangeConsumer(this, processor, ticker, edges);
            }
            case "problems" -> {
                HubQueries hub = shared != null ? shared.hub() : runtime().watchControlKinds();
                yield new ProblemConsumer(this, processor, ticker, hub, after);
            }
            default -> new EdgeLocalConsumer(processor, Objects.requireNonNull(shared));
        };
    }

    /** Null if the source needs watches of its own: there is no pipeline, or an owner's objects are asked for. */
    private @Nullable PipelineCaches sharedCaches() {
        return source.equals("edges") && owner != null ? null : pipeline;
    }

    private KameletRuntime runtime() {
        return KameletRuntimeService.of(getCamelContext()).runtime();
    }

    /** A consumer calls this once it has subscribed, so that it misses no event. */
    void startWatches() {
        if (sharedCaches() == null) {
            KameletRuntimeService.of(getCamelContext()).startWatches();
        }
    }

    boolean admits(ChangeEvent event) {
        return (emitsStatus || event.type() != ChangeEvent.Type.STATUS)
                && (listed || event.type() != ChangeEvent.Type.LISTED)
                && kinds.admits(event.kind());
    }

    KindFilter kindFilter() {
        return kinds;
    }

    boolean emitsKeys() {
        return keys;
    }

    boolean emitsStatus() {
        return emitsStatus;
    }

    boolean emitsListed() {
        return listed;
    }

    static void setEventHeaders(Message message, ChangeEvent event) {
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

    /** Makes the message one for a user's route, which gets no internal key. */
    static void setMapBody(Message message, SourceBodyMapper.Body body) {
        message.removeHeader(Headers.COPY);
        message.setBody(body.map());
        message.setHeader(Headers.DELETED, body.isDeleted());
    }

    /** The consumer of {@code watch:hub}: emits each hub object that is cached at its start, and each later change. */
    private final class HubChangeConsumer extends ChangeBusConsumer {
        private final HubQueries hub;
        private final Predicate<Kind> contentReader = kinds::admits;

        HubChangeConsumer(Processor processor, HubQueries hub) {
            super(WatchEndpoint.this, processor, ticker, hub.changes());
            this.hub = hub;
        }

        @Override
        protected void onEvent(ChangeEvent event) {
            if (admits(event)) {
                queue.add(event, false);
            }
        }

        @Override
        protected void queueExisting() {
            if (!keys) {
                hub.contentReaders().add(contentReader);
            }
            hub.keys().forEach(key -> onEvent(new ChangeEvent.OfObject(ChangeEvent.Type.CHANGED, key)));
            startWatches();
        }

        @Override
        protected void doStop() throws Exception {
            hub.contentReaders().remove(contentReader);
            super.doStop();
        }

        @Override
        protected boolean fill(Message message, Object key) {
            ChangeEvent event = (ChangeEvent) key;
            setEventHeaders(message, event);
            if (keys) {
                message.setBody(event.key());
            } else if (event instanceof ChangeEvent.OfObject changed) {
                // Another event follows once the content of the object has been read.
                Optional<SourceBodyMapper.Body> body = SourceBodyMapper.ofHub(hub, changed.key());
                body.ifPresent(whole -> setMapBody(message, whole));
                return body.isPresent();
            } else {
                setMapBody(message, SourceBodyMapper.empty());
            }
            return true;
        }
    }

    /**
     * The consumer of {@code watch:originals}, for the dialects' routes: emits changes to an edge's own objects. The
     * body is the object's key, or its kind when a list of that kind has ended. There is nothing to catch up on, since
     * no edge is reached before every route has started.
     */
    private final class EdgeLocalConsumer extends ChangeBusConsumer {
        EdgeLocalConsumer(Processor processor, PipelineCaches caches) {
            super(WatchEndpoint.this, processor, ticker, caches.edgeLocal().changes());
        }

        @Override
        protected void onEvent(ChangeEvent event) {
            queue.add(event, false);
        }

        @Override
        protected boolean fill(Message message, Object key) {
            ChangeEvent event = (ChangeEvent) key;
            setEventHeaders(message, event);
            message.setBody(event.key() instanceof CopyKey object ? object.object() : event.kind());
            return true;
        }
    }
}
