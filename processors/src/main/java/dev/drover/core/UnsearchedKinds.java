package dev.drover.core;

import java.util.Optional;

/**
 * What the search for copies could not list on an edge that had no ledger. Each part is empty if there is nothing.
 *
 * @param failures the API groups that could not be listed, each with the cause. They may have copies
 * @param forbidden the kinds that Drover may not list. They have copies only if Drover has lost that right, since it
 *     lists a kind before it sends the first copy
 */
public record UnsearchedKinds(String failures, String forbidden) {
    public static final UnsearchedKinds NONE = new UnsearchedKinds("", "");

    /** Present while a drain or an unjoin must wait for the search. */
    public Optional<Problem> problem() {
        return failures.isEmpty()
                ? Optional.empty()
                : Optional.of(new Problem(
                        ProblemReason.HELD,
                        "the edge had no ledger, and these API groups have yet to be searched for copies: " + failures
                                + "; repair or delete each group's APIService or CRD on the edge,"
                                + " or delete the EdgeCluster to leave the edge as it is"));
    }
}
