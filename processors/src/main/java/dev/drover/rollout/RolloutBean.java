package dev.drover.rollout;

import dev.drover.camel.contract.Headers;
import dev.drover.core.ObjectKey;
import java.util.List;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code rollouts}: reviews a policy that has a rollout, or comes after others. */
public record RolloutBean(RolloutReconciler reconciler) {

    public List<ObjectKey> affectedPolicies(@Header(Headers.OBJECT) ObjectKey object) {
        return reconciler.affectedPolicies(object);
    }

    /** Turns a policy's key into the copies to look at again. Headers say if its status is due, and when it is next. */
    public void review(Message message) {
        ObjectKey policy = message.getBody(ObjectKey.class);
        RolloutReconciler.Result review = reconciler.review(policy);
        message.setHeader(Headers.OBJECT, policy);
        message.setHeader(Headers.STATUS_DUE, review.isStatusDue() ? true : null);
        message.setHeader(Headers.DELAY, review.requeueAfter().orElse(null));
        message.setBody(review.woken());
    }
}
