package dev.drover.collect.rules;

import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;

/** The problems of collecting. Their messages start alike, which tells them from a copy's in a stored status. */
public final class CollectProblems {
    private static final String PREFIX = "cannot collect: ";

    public static final Problem EDGE_FULL =
            of(ProblemReason.REJECTED, "the edge has " + MirrorLimits.PER_EDGE + " mirrors, which is the limit");

    public static final Problem FLEET_FULL =
            of(ProblemReason.REJECTED, "the fleet's mirrors would exceed 100 MiB, which is the limit");

    public static final Problem NAME_TOO_LONG =
            of(ProblemReason.REJECTED, "its mirror's name, <namespace>.<name>, would be longer than 253 characters");

    static final Problem TOO_LARGE = of(ProblemReason.REJECTED, "it is larger than any API server stores");

    public static final Problem BAD_NAMESPACE = of(
            ProblemReason.REJECTED,
            "the edge's name makes no valid namespace name; it may have at most 51 characters, and no dot");

    public static final Problem RESERVED_NAMESPACE =
            of(ProblemReason.REJECTED, "nothing is collected from a kube-* or drover-* namespace");

    public static final Problem EDGE_LOST =
            of(ProblemReason.UNREACHABLE, "the edge is not Ready, so its mirrors stay as they are");

    private CollectProblems() {}

    public static Problem of(ProblemReason reason, String cause) {
        return new Problem(reason, PREFIX + cause);
    }

    /** A read of an edge that failed, with the HTTP status if there was one, or else 0. */
    public static Problem unreadable(int code, String cause) {
        return of(code == 403 ? ProblemReason.FORBIDDEN : ProblemReason.UNREACHABLE, cause);
    }

    static Problem conflict(ObjectKey mirror) {
        return of(ProblemReason.CONFLICT, "the hub already has " + mirror + ", which is no mirror of this hub id's");
    }

    public static boolean isOfLimit(Problem problem) {
        return problem.equals(EDGE_FULL) || problem.equals(FLEET_FULL);
    }

    public static boolean isOne(ProblemEntry entry) {
        return entry.problem().message().startsWith(PREFIX);
    }
}
