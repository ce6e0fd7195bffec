package dev.drover.camel.queue;

import dev.drover.core.MessageText;
import dev.drover.kube.ClientExceptions;
import dev.drover.state.ChangeEvent;
import java.util.concurrent.ExecutorService;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExtendedStartupListener;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Camel consumer that starts an exchange for each key of a {@link WorkQueue}, and retries an exchange that fails. A
 * stop drops the remaining keys, since a start lists everything again.
 */
public abstract class QueueConsumer extends DefaultConsumer {
    /** The exchange property with {@link WorkQueue#dueAt}. */
    public static final String DUE_AT = "DroverDueAt";

    /** The exchange property with {@link WorkQueue#wasUrgent}. It is absent for bulk work. */
    static final String URGENT = "DroverUrgent";

    private static final Logger LOG = LoggerFactory.getLogger(QueueConsumer.class);

    protected final WorkQueue queue;
    private final int threads;
    private @Nullable ExecutorService workers;

    QueueConsumer(Endpoint endpoint, Processor processor, WorkQueue queue, int threads) {
        super(endpoint, processor);
        this.queue = queue;
        this.threads = threads;
    }

    /** Fills in the message for a key. Returns false if the key needs no exchange. */
    protected abstract boolean fill(Message message, Object key);

    /** Called when an exchange has ended without a failure. */
    protected void onSent() {}

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        CamelContext context = getEndpoint().getCamelContext();
        ExecutorService pool = context.getExecutorServiceManager()
                .newFixedThreadPool(this, getEndpoint().getEndpointBaseUri().replace("//", ""), threads);
        workers = pool;
        // Camel starts the routes one by one, and an exchange must not reach a route that has not started.
        context.addStartupListener(new ExtendedStartupListener() {
            @Override
            public void onCamelContextStarted(CamelContext started, boolean wasStarted) {
                if (wasStarted) {
                    onCamelContextFullyStarted(started, true);
                }
            }

            @Override
            public void onCamelContextFullyStarted(CamelContext started, boolean wasStarted) {
                IntStream.range(0, threads).forEach(each -> pool.execute(QueueConsumer.this::work));
            }
        });
    }

    @Override
    protected void doStop() throws Exception {
        if (workers != null) {
            getEndpoint().getCamelContext().getExecutorServiceManager().shutdownNow(workers);
        }
        super.doStop();
    }

    private void work() {
        try {
            while (isRunAllowed()) {
                run(queue.take());
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(Object key) {
        Exchange exchange = getEndpoint().createExchange();
        exchange.getExchangeExtension().setFromRouteId(getRouteId());
        exchange.setProperty(DUE_AT, queue.dueAt(key));
        if (queue.wasUrgent(key)) {
            exchange.setProperty(URGENT, true);
        }
        if (!fill(exchange.getIn(), key)) {
            queue.done(key);
            return;
        }
        getAsyncProcessor().process(exchange, wasSynchronous -> {
            Exception failure = exchange.getException();
            if (failure != null && isRunAllowed()) {
                String name = MessageText.oneLine(String.valueOf(key instanceof ChangeEvent event ? event.key() : key));
                String cause = MessageText.oneLine(ClientExceptions.describe(failure));
                LOG.warn("{} will try {} again: {}", getRouteId(), name, cause);
                LOG.debug("The failure in full", failure);
                queue.retry(key);
            } else if (failure == null) {
                onSent();
            }
            queue.done(key);
        });
    }
}
