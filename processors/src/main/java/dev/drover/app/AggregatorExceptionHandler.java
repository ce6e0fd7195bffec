package dev.drover.app;

import dev.drover.core.MessageText;
import dev.drover.kube.ClientExceptions;
import java.util.List;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.processor.aggregate.AggregateProcessor;
import org.apache.camel.spi.ExceptionHandler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs a failure in the steps after a Camel aggregator in one line. A stop does not wait for those steps, so a step
 * that outlasts the stop finds the next one stopped. That is no fault, yet Camel's own handler would log a stack trace.
 */
record AggregatorExceptionHandler(String id, CamelContext context) implements ExceptionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(AggregatorExceptionHandler.class);

    /** The ids that the route files give their aggregators. */
    private static final List<String> IDS = List.of("drover-batch-unwanted", "drover-batch-reports");

    /** The YAML DSL has no option for an aggregator's exception handler, so it is set once the routes are built. */
    static void install(CamelContext context) {
        for (String id : IDS) {
            Optional.ofNullable(context.getProcessor(id, AggregateProcessor.class))
                    .ifPresent(each -> each.setExceptionHandler(new AggregatorExceptionHandler(id, context)));
        }
    }

    @Override
    public void handleException(Throwable failure) {
        if (!context.isStopping() && !context.isStopped()) {
            LOG.warn("{} failed: {}", id, MessageText.oneLine(ClientExceptions.describe(failure)));
        }
        LOG.debug("The failure in full", failure);
    }

    @Override
    public void handleException(String message, Throwable failure) {
        handleException(failure);
    }

    @Override
    public void handleException(String message, @Nullable Exchange exchange, Throwable failure) {
        handleException(failure);
    }
}
