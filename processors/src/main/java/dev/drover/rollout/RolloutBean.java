package dev.drover.rollout;

import dev.drover.camel.contract.Headers;
import dev.drover.core.ObjectKey;
import java.util.List;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The Camel bean {@code rollouts}: reconciles a policy that has a rollout, or comes after other policies. */
public record RolloutBean(RolloutReconciler reconciler) {

    public List<ObjectKey> affectedPolicies(@Header(Headers.OBJECT) ObjectKey object) {
        return reconciler.affectedPolicies(object);
    }

    /** Replaces a policy's key with the copies to requeue. Headers say if its status is due, and when to run again. */
    public void reconcile(Message message) {
        ObjectKey policy = message.getBody(ObjectKey.class);
        RolloutReconciler.Result result = reconciler.reconcile(policy);
        message.setHeader(Headers.OBJECT, policy);
        message.setHeader(Headers.STATUS_DUE, result.isStatusDue() ? true : null);
        message.setHeader(Headers.DELAY, result.requeueAfter().orElse(null));
        message.setBody(result.woken());
    }
}
