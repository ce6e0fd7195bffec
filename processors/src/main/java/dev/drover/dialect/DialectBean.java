package dev.drover.dialect;

import dev.drover.camel.contract.Headers;
import dev.drover.core.ObjectKey;
import dev.drover.hub.StatusWriter;
import dev.drover.spi.DialectSet;
import dev.drover.spi.HubWrite;
import dev.drover.spi.OptionalDialect;
import java.util.List;
import java.util.Set;
import org.apache.camel.Exchange;
import org.apache.camel.spi.Registry;

/**
 * The Camel bean {@code dialects}, which connects the optional dialects' routes to the engine's. It names the endpoints
 * that follow each status reconcile, and records the hub's answer to each write in {@code dialects.yaml}.
 *
 * @param listeners the {@code direct:} endpoint of each served optional dialect. None contains a user's text
 */
public record DialectBean(DefaultDialectContext context, List<String> listeners) {
    private static final String JOB = "DroverJob";
    private static final String WRITE = "DroverAmendment";

    /** Binds this bean, and the bean of each served optional dialect. */
    public static void install(Registry beans, DialectSet dialects, DefaultDialectContext context) {
        dialects.implementing(OptionalDialect.class).forEach(each -> beans.bind(each.name(), each.bean(context)));
        List<String> listeners = dialects.names().stream()
                .map("direct:drover-%s-after-status"::formatted)
                .toList();
        beans.bind("dialects", new DialectBean(context, listeners));
    }

    public boolean areListening() {
        return !listeners.isEmpty();
    }

    /** Sets a header to None, Wait or Write, for the {@link HubWrite} in the body. */
    public void classify(Exchange exchange) {
        HubWrite write = exchange.getMessage().getBody(HubWrite.class);
        exchange.setProperty(WRITE, write);
        Headers.setCase(exchange.getMessage(), write);
    }

    /** Records that the key needs no write, and returns the policies whose status reports its last rejection. */
    public Set<ObjectKey> recordInSync(Exchange exchange) {
        return context.recordInSync(job(exchange));
    }

    /** Records the hub's answer to the write, and returns the policies whose status changes with that answer. */
    public Set<ObjectKey> recordResult(Exchange exchange) {
        return context.recordResult(job(exchange), write(exchange), result(exchange));
    }

    public String describeFailure(Exchange exchange) {
        return DefaultDialectContext.describeFailure(write(exchange), result(exchange));
    }

    private static DefaultDialectContext.Job job(Exchange exchange) {
        Object key = exchange.getMessage().getHeader(JOB);
        return new DefaultDialectContext.Job(key instanceof ObjectKey ? exchange.getFromRouteId() : "", key);
    }

    private static HubWrite.Write write(Exchange exchange) {
        return exchange.getProperty(WRITE, HubWrite.Write.class);
    }

    private static StatusWriter.Result result(Exchange exchange) {
        return exchange.getMessage().getBody(StatusWriter.Result.class);
    }
}
