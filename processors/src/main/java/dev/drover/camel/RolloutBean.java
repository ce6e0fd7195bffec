package dev.drover.camel;

import dev.drover.model.ObjectKey;
import dev.drover.store.Rollouts;
import java.util.List;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code rollouts}: reviews a policy that has a rollout, or comes after others. */
public final class RolloutBean {
    private final Rollouts rollouts;

    RolloutBean(Rollouts rollouts) {
        this.rollouts = rollouts;
    }

    public List<ObjectKey> concerned(@Header(Headers.OBJECT) ObjectKey object) {
        return rollouts.concerned(object);
    }

    /** Turns a policy's key into the copies to look at again. Headers say if its status is due, and when it is next. */
    public void review(Message message) {
        ObjectKey policy = message.getBody(ObjectKey.class);
        Rollouts.Review review = rollouts.review(policy);
        message.setHeader(Headers.OBJECT, policy);
        message.setHeader(Headers.STATUS, review.isNews() ? "Due" : "None");
        message.setHeader(Headers.DELAY, review.pause().orElse(null));
        message.setBody(review.woken());
    }
}
