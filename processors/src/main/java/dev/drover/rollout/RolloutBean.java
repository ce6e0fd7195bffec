package dev.drover.rollout;

import dev.drover.camel.contract.Headers;
import dev.drover.core.ObjectKey;
import dev.drover.hub.StatusWriter;
import dev.drover.spi.HubWrite;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The Camel bean {@code rollouts}: reconciles a policy that has a rollout, or comes after other policies. */
public record RolloutBean(RolloutReconciler reconciler) {
    /** The exchange property with the {@link RolloutWrite} that is due, if one is. */
    private static final String WRITE = "DroverRolloutWrite";

    public List<ObjectKey> affectedPolicies(@Header(Headers.OBJECT) ObjectKey object) {
        return reconciler.affectedPolicies(object);
    }

    /** The policy that a hub object belongs to, if the object is a rollout record, a pack or a RolloutRequest. */
    public List<ObjectKey> policiesOfStored(ObjectKey object) {
        return reconciler.policyOfStored(object).stream().toList();
    }

    /** Replaces a policy's key with the copies to requeue. Headers say if its status is due, and when to run again. */
    public void reconcile(Exchange exchange) {
        Message message = exchange.getMessage();
        ObjectKey policy = message.getBody(ObjectKey.class);
        RolloutReconciler.Result result = reconciler.reconcile(policy);
        message.setHeader(Headers.OBJECT, policy);
        message.setHeader(Headers.STATUS_DUE, result.isStatusDue() ? true : null);
        message.setHeader(Headers.DELAY, result.requeueAfter().orElse(null));
        exchange.setProperty(WRITE, result.write().orElse(null));
        message.setBody(result.woken());
    }

    public HubWrite.Write request(@ExchangeProperty(WRITE) RolloutWrite write) {
        return write.request();
    }

    /** Records the hub's answer, and returns the line to log if that begins a run of failures. */
    public List<String> recordResult(
            StatusWriter.Result result,
            @Header(Headers.OBJECT) ObjectKey policy,
            @ExchangeProperty(WRITE) RolloutWrite write) {
        return reconciler.recordResult(policy, write, result).map(failure -> policy + ": " + failure).stream()
                .toList();
    }
}
