package dev.drover.placement;

import dev.drover.model.LabelSelector;
import java.time.Duration;
import java.util.Optional;

/**
 * Which edges a policy asks for.
 *
 * @param count how many; empty for all that match
 * @param spreadBy with a count, the label over whose values they are spread; empty for none
 * @param failoverAfter with a count, how long a lost edge is kept though another could take over
 */
public record Quota(LabelSelector selector, Optional<Integer> count, String spreadBy, Duration failoverAfter) {}
