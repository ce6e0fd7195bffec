package dev.drover.rollout;

/**
 * One edge's copies of a policy, summed up.
 *
 * @param behind how many copies are known to need a write
 * @param hasProblem whether one of those has a problem that is not a hold
 * @param isInProgress whether any other copy has yet to get a verdict, or to be observed after a write
 * @param isUnready whether any copy that the edge holds is not ready, in whichever version
 * @param content a digest that changes whenever the edge's copies do
 * @param hubCounter the highest count on the copies that the edge is meant to hold
 */
record EdgeSummary(
        int behind, boolean hasProblem, boolean isInProgress, boolean isUnready, long content, long hubCounter) {
    static final EdgeSummary EMPTY = new EdgeSummary(0, false, false, false, 0, 0);

    boolean isCurrent() {
        return behind == 0 && !isInProgress;
    }

    boolean isReady() {
        return isCurrent() && !isUnready;
    }

    /** Whether the copies show how far the edge has come. */
    boolean isKnown() {
        return behind > 0 || !isInProgress;
    }

    EdgeSummary plus(EdgeSummary other) {
        return new EdgeSummary(
                behind + other.behind,
                hasProblem || other.hasProblem,
                isInProgress || other.isInProgress,
                isUnready || other.isUnready,
                content + other.content,
                Math.max(hubCounter, other.hubCounter));
    }
}
