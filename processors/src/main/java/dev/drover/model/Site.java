package dev.drover.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An edge, as a policy sees it when it says what it changes in one copy there.
 *
 * @param values the Secret that the EdgeCluster names; null if it names none, or the hub is not seen to have it
 * @param earlier the claims whose changes are made first
 * @param choice the policy's own, which need not have this edge while the policy is in doubt
 */
public record Site(Edge edge, @Nullable HubObject values, List<Claim> earlier, Choice choice, HubView hub) {}
