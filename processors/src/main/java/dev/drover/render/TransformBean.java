package dev.drover.render;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.render.RenderBean.RenderJob;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;

/** The Camel bean {@code transforms}, which runs the user's transform route away from delivery's queue and threads. */
public final class TransformBean extends ServiceSupport {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);

    /** {@code work:transforms} starts at most 16 hanging calls a second, so up to 160 run within their time limit. */
    private static final int MAX_THREADS = 256;

    /**
     * A key of {@code work:transforms}. Plain copy keys would be partitioned by edge, which defeats newest-first. A
     * copy has two renders while its edge is kept at a revision.
     */
    public record Key(CopyKey copy, boolean isFromRevision) {
        @Override
        public String toString() {
            return copy.toString();
        }
    }

    private final CamelContext context;
    private final PendingRenders pending;
    private final TimeLimitedExecutor executor = new TimeLimitedExecutor(
            "the transform", TIME_LIMIT, MAX_THREADS, new DefaultThreadFactory("drover-transform", true));

    @GuardedBy("this")
    private @Nullable ProducerTemplate producer;

    public TransformBean(CamelContext context, PendingRenders pending) {
        this.context = context;
        this.pending = pending;
    }

    /** Stores the exchange's render job. The body becomes the job's queue key, or its earlier failure if it has one. */
    public Object defer(Exchange exchange) {
        RenderJob job = RenderBean.jobOf(exchange);
        Optional<DesiredState.Keep> failure = pending.add(job);
        return failure.isPresent() ? failure.get() : job.key();
    }

    public boolean isQueueKey(Object body) {
        return body instanceof Key;
    }

    /** Puts the copy's pending job, if it still has one, on the exchange of a queue key. */
    public void loadJob(Exchange exchange) {
        Key key = exchange.getMessage().getBody(Key.class);
        Headers.describe(exchange.getMessage(), key.copy());
        pending.find(key).ifPresent(job -> RenderBean.startJob(exchange, job));
    }

    /** Sends the copy's JSON through {@code direct:drover-call-transform} on its own thread, within the time limit. */
    public CompletableFuture<String> call(Exchange exchange) {
        RenderJob job = RenderBean.jobOf(exchange);
        Exchange own = exchange.copy();
        own.getExchangeExtension().setUnitOfWork(null);
        return executor.submit(List.of(job.copy(), job.variant()), () -> {
            producer().send("direct:drover-call-transform", own);
            if (own.getException() != null) {
                throw own.getException();
            }
            return Objects.requireNonNullElse(own.getMessage().getBody(String.class), "null");
        });
    }

    /** Stores a failure for the copy's own exchange to report, and returns the queue key. */
    public Key recordResult(Exchange exchange) {
        RenderJob job = RenderBean.jobOf(exchange);
        pending.finish(job, exchange.getMessage().getBody(DesiredState.class));
        return job.key();
    }

    private synchronized ProducerTemplate producer() {
        if (producer == null) {
            producer = context.createProducerTemplate();
        }
        return producer;
    }

    @Override
    protected void doStop() {
        executor.close();
    }
}
