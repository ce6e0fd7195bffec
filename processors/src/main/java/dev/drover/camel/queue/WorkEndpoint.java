package dev.drover.camel.queue;

import java.time.Duration;
import java.util.Objects;
import org.apache.camel.Category;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.DefaultProducer;
import org.jspecify.annotations.Nullable;

/** Adds a key to a deduplicating work queue, or consumes its keys. By default the key is the body. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "work",
        title = "Drover Work Queue",
        syntax = "work:queue",
        remote = false,
        generateConfigurer = false,
        category = Category.MESSAGING)
public final class WorkEndpoint extends DefaultEndpoint {
    /** The name of the queue, which must be one that Drover declares. */
    @UriPath(javaType = "java.lang.String")
    @Metadata(required = true)
    private final WorkQueue queue;

    /** How many keys may run at once; for each edge, where keys belong to one. */
    @UriParam(label = "consumer", defaultValue = "1")
    private int concurrency = 1;

    /** How many threads start exchanges. An exchange that waits for a server holds none. */
    @UriParam(label = "consumer", defaultValue = "1")
    private int threads = 1;

    /** How many keys that are not urgent may start within half a second and not yet be done. */
    @UriParam(label = "consumer", defaultValue = "2147483647")
    private int maxBulkInFlight = Integer.MAX_VALUE;

    /** Keys count against maxBulkInFlight for however long they run. */
    @UriParam(label = "consumer")
    private boolean sharedServer;

    /** The key that was added last starts first, retries start last, and urgent keys count against maxBulkInFlight. */
    @UriParam(label = "consumer")
    private boolean newestFirst;

    /** An EdgeCluster's limits.concurrency takes the place of concurrency. */
    @UriParam(label = "consumer")
    private boolean edgeLimits;

    /** Overtake the keys that are not urgent. */
    @UriParam(label = "producer")
    private boolean urgent;

    /** The key is urgent if the one that started this exchange was. */
    @UriParam(label = "producer")
    private boolean inheritUrgency;

    /** Run the key after a delay that doubles with each failure in a row, up to 30 s. */
    @UriParam(label = "producer")
    private boolean backoff;

    /** Run the key after this delay, so that what arrives meanwhile is handled with it. */
    @UriParam(label = "producer", defaultValue = "0s")
    private Duration after = Duration.ZERO;

    /** Take the delay from this header. */
    @UriParam(label = "producer")
    private @Nullable String afterHeader;

    /** A constant key, for a queue with one job. A consumer adds it once as it starts. */
    @UriParam
    private @Nullable String key;

    /** Take the key from this header. */
    @UriParam(label = "producer")
    private @Nullable String keyHeader;

    private final WorkComponent component;

    WorkEndpoint(String uri, WorkComponent component, WorkQueue queue) {
        super(uri, component);
        this.component = component;
        this.queue = queue;
    }

    public void setConcurrency(int concurrency) {
        this.concurrency = concurrency;
    }

    public void setThreads(int threads) {
        this.threads = threads;
    }

    public void setMaxBulkInFlight(int maxBulkInFlight) {
        this.maxBulkInFlight = maxBulkInFlight;
    }

    public void setSharedServer(boolean sharedServer) {
        this.sharedServer = sharedServer;
    }

    public void setNewestFirst(boolean newestFirst) {
        this.newestFirst = newestFirst;
    }

    public void setEdgeLimits(boolean edgeLimits) {
        this.edgeLimits = edgeLimits;
    }

    public void setUrgent(boolean urgent) {
        this.urgent = urgent;
    }

    public void setInheritUrgency(boolean inheritUrgency) {
        this.inheritUrgency = inheritUrgency;
    }

    public void setBackoff(boolean backoff) {
        this.backoff = backoff;
    }

    public void setAfter(Duration after) {
        this.after = after;
    }

    public void setAfterHeader(String afterHeader) {
        this.afterHeader = afterHeader;
    }

    public void setKey(String key) {
        this.key = key;
    }

    public void setKeyHeader(String keyHeader) {
        this.keyHeader = keyHeader;
    }

    @Override
    public Producer createProducer() {
        return new DefaultProducer(this) {
            @Override
            public void process(Exchange exchange) {
                add(exchange.getMessage());
            }
        };
    }

    private void add(Message message) {
        Object item = key != null ? key : keyHeader != null ? message.getHeader(keyHeader) : message.getBody();
        Objects.requireNonNull(item, "the message has no key");
        Duration delay = afterHeader == null ? after : message.getHeader(afterHeader, Duration.class);
        if (backoff) {
            queue.retry(item);
        } else if (delay.isZero()) {
            boolean isInherited = inheritUrgency && message.getExchange().getProperty(QueueConsumer.URGENT) != null;
            queue.add(item, urgent || isInherited);
        } else {
            queue.addAfter(item, delay);
        }
    }

    private int concurrencyOf(Object partition) {
        int own = edgeLimits ? component.limitsOf(partition.toString()).concurrency() : 0;
        return own > 0 ? own : concurrency;
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        component.claim(queue, getEndpointBaseUri());
        queue.setLimits(this::concurrencyOf);
        queue.setBulkLimit(maxBulkInFlight);
        if (sharedServer) {
            queue.shareOneServer();
        }
        if (newestFirst) {
            queue.serveNewestFirst();
        }
        if (key != null) {
            queue.add(key, false);
        }
        Consumer consumer = new QueueConsumer(this, processor, queue, threads) {
            @Override
            protected boolean fill(Message message, Object item) {
                message.setBody(item);
                return true;
            }
        };
        configureConsumer(consumer);
        return consumer;
    }
}
