package dev.drover.pull.agent;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.edge.EdgeLedger;
import dev.drover.kube.ApiResponse;
import dev.drover.ledger.EdgeLedgerCodec;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.hub.MailboxBean;
import java.time.Instant;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code agent}: the steps of agent.yaml that give each copy its desired state, and report to the hub. */
public record AgentBean(
        AgentMailbox mailbox,
        MailboxAcceptor acceptor,
        AgentDesiredState desiredState,
        WorkStatusReporter reporter,
        AgentHubConnection hubConnection,
        EdgeLedger ledger) {
    public String edge() {
        return mailbox.edge();
    }

    /** Makes the body the mailbox to apply, or null while there is none. */
    public void chooseMailbox(Message message) {
        message.setBody(acceptor.choose().orElse(null));
    }

    public boolean mustClaimEdge(MailboxSnapshot chosen) {
        return acceptor.isFirstToStore(chosen) && !EdgeLedgerCodec.isServedByAgent(ledger.stored());
    }

    /** Turns a copy's key into its desired state. */
    public void lookUpDesiredState(Message message) {
        CopyKey key = message.getBody(CopyKey.class);
        Headers.describe(message, key);
        message.setBody(desiredState.reconcile(key));
    }

    public void recordChange(@Header(Headers.COPY) CopyKey copy) {
        reporter.recordChange(copy);
    }

    /** No report is due while the agent's view of the edge or of the hub may be out of date. */
    public void planReports(Message message) {
        boolean isCurrent = acceptor.isEdgeReady() && acceptor.hasDecided() && mailbox.isSynced();
        MailboxBean.describe(message, isCurrent ? reporter.plan(Instant.now()) : MailboxWrite.Batch.NONE);
    }

    public void recordReport(Exchange exchange, ApiResponse response) {
        reporter.recordResponse(exchange.getProperty(Headers.MAILBOX_WRITE, MailboxWrite.PutStatus.class), response);
    }

    public void planRenewal(Message message) {
        MailboxBean.describe(message, hubConnection.planRenewal(Instant.now()));
    }

    public void recordRenewal(Exchange exchange, ApiResponse response) {
        hubConnection.recordResponse(
                exchange.getProperty(Headers.MAILBOX_WRITE, MailboxWrite.RenewLease.class), response);
    }

    public void recordStoreFailure(Exchange exchange) {
        acceptor.recordStoreFailure(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
    }
}
