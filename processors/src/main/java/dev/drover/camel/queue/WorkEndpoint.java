package dev.drover.camel.queue;

import dev.drover.core.EdgeClusterSpec;
import java.time.Duration;
import java.util.Objects;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.DefaultProducer;
import org.jspecify.annotations.Nullable;

/** One use of a keyed queue. The key is the message's body unless an option says otherwise. */
public final class WorkEndpoint extends DefaultEndpoint {
    private final WorkQueue queue;
    private int concurrency = 1;
    private int threads = 1;
    private int maxBulkInFlight = Integer.MAX_VALUE;
    private boolean sharedServer;
    private boolean newestFirst;
    private boolean edgeLimits;

    private boolean urgent;
    private boolean inheritUrgency;
    private boolean backoff;
    private Duration after = Duration.ZERO;
    private @Nullable String afterHeader;
    private @Nullable String key;
    private @Nullable String keyHeader;

    WorkEndpoint(String uri, WorkComponent component, WorkQueue queue) {
        super(uri, component);
        this.queue = queue;
    }

    /** Consumer: how many keys may run at once; for each edge, where keys belong to one. */
    public void setConcurrency(int concurrency) {
        this.concurrency = concurrency;
    }

    /** Consumer: how many threads start exchanges. An exchange that waits for a server holds none. */
    public void setThreads(int threads) {
        this.threads = threads;
    }

    /** Consumer: how many keys that are not urgent may start within half a second and not yet be done. */
    public void setMaxBulkInFlight(int maxBulkInFlight) {
        this.maxBulkInFlight = maxBulkInFlight;
    }

    /** Consumer: keys count against {@code maxBulkInFlight} for however long they run. */
    public void setSharedServer(boolean sharedServer) {
        this.sharedServer = sharedServer;
    }

    /**
     * Consumer: the key that was added last starts first, retries start last, and urgent keys count against {@code
     * maxBulkInFlight}.
     */
    public void setNewestFirst(boolean newestFirst) {
        this.newestFirst = newestFirst;
    }

    /** Consumer: an EdgeCluster's {@code limits.concurrency} takes the place of {@code concurrency}. */
    public void setEdgeLimits(boolean edgeLimits) {
        this.edgeLimits = edgeLimits;
    }

    /** Producer: overtake the keys that are not urgent. */
    public void setUrgent(boolean urgent) {
        this.urgent = urgent;
    }

    /** Producer: the key is urgent if the one that started this exchange was. */
    public void setInheritUrgency(boolean inheritUrgency) {
        this.inheritUrgency = inheritUrgency;
    }

    /** Producer: run the key after a delay that doubles with each failure in a row, up to 30 s. */
    public void setBackoff(boolean backoff) {
        this.backoff = backoff;
    }

    /** Producer: run the key after this delay, so that what arrives meanwhile is handled with it. */
    public void setAfter(Duration after) {
        this.after = after;
    }

    /** Producer: take the delay from this header. */
    public void setAfterHeader(String afterHeader) {
        this.afterHeader = afterHeader;
    }

    /** A constant key, for a queue with one job. A consumer adds it once as it starts. */
    public void setKey(String key) {
        this.key = key;
    }

    /** Producer: take the key from this header. */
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
            queue.add(
                    item,
                    urgent || (inheritUrgency && message.getExchange().getProperty(QueueConsumer.URGENT) != null));
        } else {
            queue.addAfter(item, delay);
        }
    }

    private EdgeClusterSpec.Limits limitsOf(Object edge) {
        return ((WorkComponent) getComponent()).limitsOf(edge.toString());
    }

    private int concurrencyOf(Object lane) {
        int own = edgeLimits ? limitsOf(lane).concurrency() : 0;
        return own > 0 ? own : concurrency;
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        ((WorkComponent) getComponent()).claim(queue, getEndpointBaseUri());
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
