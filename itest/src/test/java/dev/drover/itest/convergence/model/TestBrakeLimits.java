package dev.drover.itest.convergence.model;

/**
 * The brake limits with which Drover runs. They are low enough for the test's 30 or so objects to exceed them.
 *
 * @param edges one less than the number of edges, or so many that this limit is never exceeded
 */
public record TestBrakeLimits(int objects, int edges) {
    /** The limits differ by seed, so that some runs engage the brake in most rounds, and others seldom. */
    public static TestBrakeLimits of(long seed, int edgeCount) {
        return new TestBrakeLimits(
                2 + 5 * Math.floorMod(seed, 4), Math.floorMod(seed, 5) == 0 ? edgeCount - 1 : edgeCount);
    }

    public Object[] flags() {
        return new Object[] {"--set=drover.brake.objects=" + objects, "--set=drover.brake.edges=" + edges};
    }
}
