package dev.drover.core;

import java.util.Optional;

/**
 * The kinds that could not be listed when Drover searched an edge without a ledger for its copies.
 *
 * @param failures the API groups whose list failed, each with the cause; empty if none. They may have copies
 * @param forbidden the kinds that Drover may not list; empty if none. They have copies only if Drover has lost that
 *     permission, since it lists a kind before it sends the first copy
 */
public record UnsearchedKinds(String failures, String forbidden) {
    public static final UnsearchedKinds NONE = new UnsearchedKinds("", "");

    /** Present while a drain or an unjoin must wait for the search. */
    public Optional<Problem> problem() {
        String message = "the edge had no ledger, and these API groups have yet to be searched for copies: " + failures
                + "; repair or delete each group's APIService or CRD on the edge,"
                + " or delete the EdgeCluster to leave the edge as it is";
        return failures.isEmpty() ? Optional.empty() : Optional.of(new Problem(ProblemReason.HELD, message));
    }
}
