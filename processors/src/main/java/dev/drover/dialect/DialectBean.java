package dev.drover.dialect;

import dev.drover.camel.contract.Headers;
import dev.drover.core.ObjectKey;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectSet;
import dev.drover.spi.HubWrite;
import dev.drover.status.StatusWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.spi.Registry;

/** The bean {@code dialects}: joins their own routes to the core's, and carries out their amendments. */
public final class DialectBean {
    private static final String JOB = "DroverJob";
    private static final String AMENDMENT = "DroverAmendment";

    private final DefaultDialectContext desk;
    private final List<String> listeners;

    private DialectBean(DefaultDialectContext desk, List<String> listeners) {
        this.desk = desk;
        this.listeners = listeners;
    }

    /** Binds this bean and theirs. */
    public static void install(Registry beans, DialectSet dialects, DefaultDialectContext desk) {
        List<String> listeners = new ArrayList<>();
        for (Dialect dialect : dialects.all()) {
            dialect.bean(desk).ifPresent(bean -> {
                beans.bind(dialect.name(), bean);
                listeners.add("direct:" + dialect.name());
            });
        }
        beans.bind("dialects", new DialectBean(desk, List.copyOf(listeners)));
    }

    public boolean areListening() {
        return !listeners.isEmpty();
    }

    /** Their endpoints. No user's text is among them. */
    public List<String> listeners() {
        return listeners;
    }

    /** Says in a header whether the amendment in the body is None, Wait or a Write. */
    public void classify(Exchange exchange) {
        HubWrite write = exchange.getMessage().getBody(HubWrite.class);
        exchange.setProperty(AMENDMENT, write);
        exchange.getMessage()
                .setHeader(Headers.OUTCOME, write instanceof HubWrite.Write ? "Write" : Headers.caseOf(write));
    }

    /** The policies whose status has told of a refusal that no longer matters. */
    public Set<ObjectKey> settle(Exchange exchange) {
        return desk.settle(job(exchange));
    }

    /** The policies for whose status the hub's answer is news. */
    public Set<ObjectKey> record(Exchange exchange) {
        Message message = exchange.getMessage();
        return desk.record(job(exchange), write(exchange), message.getBody(StatusWriter.Result.class));
    }

    public String describe(Exchange exchange) {
        return DefaultDialectContext.describe(
                write(exchange), exchange.getMessage().getBody(StatusWriter.Result.class));
    }

    private static DefaultDialectContext.Job job(Exchange exchange) {
        return new DefaultDialectContext.Job(
                exchange.getFromRouteId(), exchange.getMessage().getHeader(JOB));
    }

    private static HubWrite.Write write(Exchange exchange) {
        return exchange.getProperty(AMENDMENT, HubWrite.Write.class);
    }
}
