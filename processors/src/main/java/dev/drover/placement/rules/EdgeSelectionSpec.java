package dev.drover.placement.rules;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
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
public record EdgeSelectionSpec(
        Function<EdgeClusterSpec, MatchResult> selector,
        Optional<Integer> count,
        String spreadBy,
        Duration failoverAfter) {
    public EdgeSelectionSpec(LabelSelector labels, Optional<Integer> count, String spreadBy, Duration failoverAfter) {
        this(edge -> labels.test(edge.labels()), count, spreadBy, failoverAfter);
    }

    /** Every edge that passes a test. */
    public static EdgeSelectionSpec all(Function<EdgeClusterSpec, MatchResult> selector) {
        return new EdgeSelectionSpec(selector, Optional.empty(), "", Duration.ZERO);
    }
}
