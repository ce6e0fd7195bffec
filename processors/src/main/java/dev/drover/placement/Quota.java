package dev.drover.placement;

import dev.drover.model.Edge;
import dev.drover.model.LabelSelector;
import dev.drover.model.Match;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * Which edges a policy asks for.
 *
 * @param count how many; empty for all that match
 * @param spreadBy with a count, the label over whose values they are spread; empty for none
 * @param failoverAfter with a count, how long a lost edge is kept though another could take over
 */
public record Quota(Function<Edge, Match> selector, Optional<Integer> count, String spreadBy, Duration failoverAfter) {
    public Quota(LabelSelector labels, Optional<Integer> count, String spreadBy, Duration failoverAfter) {
        this(edge -> labels.test(edge.labels()), count, spreadBy, failoverAfter);
    }

    /** Every edge that passes a test. */
    public static Quota all(Function<Edge, Match> selector) {
        return new Quota(selector, Optional.empty(), "", Duration.ZERO);
    }
}
