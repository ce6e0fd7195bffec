package dev.drover.pull.agent;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.kube.http.ApiResponse;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.hub.MailboxBean;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code agent}: the steps from a mailbox to the orders for delivery, and from the store to the reports. */
public final class AgentBean {
    private final AgentComponents agent;
    private final Clock clock;

    public AgentBean(AgentComponents agent, Clock clock) {
        this.agent = agent;
        this.clock = clock;
    }

    public String edge() {
        return agent.station().edge();
    }

    public boolean reachesEdge() {
        return agent.receiver().isEdgeReady();
    }

    public CompletableFuture<Void> recall() {
        return agent.receiver().loadStored();
    }

    public CompletableFuture<Void> standDown() {
        return agent.receiver().stopIfDismissedOrRefused();
    }

    /** The body is null while there is nothing to obey. */
    public void choose(Message message) {
        message.setBody(agent.receiver().choose().orElse(null));
    }

    public CompletableFuture<MailboxSnapshot> keep(MailboxSnapshot chosen) {
        return agent.receiver().store(chosen);
    }

    public List<CopyKey> obey(MailboxSnapshot chosen) {
        return agent.receiver().apply(chosen);
    }

    public void fail(Exchange exchange) {
        agent.receiver().recordStoreFailure(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
    }

    /** Turns a copy's key into its order. */
    public void order(Message message) {
        CopyKey key = message.getBody(CopyKey.class);
        Headers.describe(message, key);
        message.setBody(agent.orders().reconcile(key));
    }

    public void touch(@Header(Headers.COPY) CopyKey copy) {
        agent.reporter().recordChange(copy);
    }

    public void reports(Message message) {
        MailboxBean.describe(message, agent.reports(clock.instant()));
    }

    public void reported(Exchange exchange) {
        agent.reporter()
                .recordResponse(
                        exchange.getProperty(Headers.MAILBOX_WRITE, MailboxWrite.PutStatus.class),
                        exchange.getMessage().getBody(ApiResponse.class));
    }

    public void renewal(Message message) {
        MailboxBean.describe(message, agent.uplink().planRenewal(clock.instant()));
    }

    public void renewed(Exchange exchange) {
        agent.uplink()
                .recordResponse(
                        exchange.getProperty(Headers.MAILBOX_WRITE, MailboxWrite.RenewLease.class),
                        exchange.getMessage().getBody(ApiResponse.class));
    }

    public List<String> news() {
        return agent.uplink().logLines();
    }
}
