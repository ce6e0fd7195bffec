package dev.drover.core.team;

import dev.drover.core.MatchResult;
import org.jspecify.annotations.Nullable;

/**
 * Whether an EdgeGrant gives a team an edge, and with which rights.
 *
 * @param rights null unless the match is YES
 */
public record GrantResult(MatchResult match, @Nullable TeamRights rights) {
    public static final GrantResult NONE = new GrantResult(MatchResult.NO, null);
    public static final GrantResult UNKNOWN = new GrantResult(MatchResult.UNKNOWN, null);

    /** Whether it is certain that no grant gives the team the edge. */
    public boolean isDenied() {
        return match == MatchResult.NO;
    }
}
