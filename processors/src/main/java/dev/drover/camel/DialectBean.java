package dev.drover.camel;

import dev.drover.hub.DialectDesk;
import dev.drover.hub.StatusWriter;
import dev.drover.model.Amendment;
import dev.drover.model.Dialect;
import dev.drover.model.Dialects;
import dev.drover.model.ObjectKey;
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

    private final DialectDesk desk;
    private final List<String> listeners;

    private DialectBean(DialectDesk desk, List<String> listeners) {
        this.desk = desk;
        this.listeners = listeners;
    }

    /** Binds this bean and theirs. */
    static void install(Registry beans, Dialects dialects, DialectDesk desk) {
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
        Amendment amendment = exchange.getMessage().getBody(Amendment.class);
        exchange.setProperty(AMENDMENT, amendment);
        exchange.getMessage()
                .setHeader(Headers.OUTCOME, amendment instanceof Amendment.Write ? "Write" : Headers.caseOf(amendment));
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
        return DialectDesk.describe(write(exchange), exchange.getMessage().getBody(StatusWriter.Result.class));
    }

    private static DialectDesk.Job job(Exchange exchange) {
        return new DialectDesk.Job(
                exchange.getFromRouteId(), exchange.getMessage().getHeader(JOB));
    }

    private static Amendment.Write write(Exchange exchange) {
        return exchange.getProperty(AMENDMENT, Amendment.Write.class);
    }
}
