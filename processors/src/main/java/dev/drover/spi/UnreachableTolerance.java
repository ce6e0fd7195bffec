package dev.drover.spi;

/** How many unreachable edges are left out of status and rollouts: a number, or a share that is rounded down. */
public record UnreachableTolerance(int amount, boolean isPercent) {
    public static final UnreachableTolerance NONE = new UnreachableTolerance(0, false);

    public int among(int edges) {
        return isPercent ? (int) ((long) edges * amount / 100) : amount;
    }

    /** Past the allowance none is left out. Nor is the last edge, since nothing would be left to look at. */
    public static boolean excuses(int allowance, int lost, int edges) {
        return lost <= allowance && lost < edges;
    }
}
