package dev.drover.placement.rules;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * The part of a policy that says which edges, and how many, {@link EdgeChooser} is to choose.
 *
 * @param count the number of edges; empty for all that match
 * @param spreadBy with a count, the label over whose values the edges are spread; empty for none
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

    /** This selection, among only the edges that pass a further test. */
    public EdgeSelectionSpec and(Function<EdgeClusterSpec, MatchResult> test) {
        return new EdgeSelectionSpec(
                edge -> selector.apply(edge).and(test.apply(edge)), count, spreadBy, failoverAfter);
    }

    /** Asks for every edge that matches. */
    public static EdgeSelectionSpec all(Function<EdgeClusterSpec, MatchResult> selector) {
        return new EdgeSelectionSpec(selector, Optional.empty(), "", Duration.ZERO);
    }
}
