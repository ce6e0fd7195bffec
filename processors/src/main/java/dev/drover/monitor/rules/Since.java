package dev.drover.monitor.rules;

/**
 * When a state began.
 *
 * @param time a Unix time in milliseconds
 * @param isExact false if the state is only known to have held at that time, and may have begun earlier
 */
public record Since(long time, boolean isExact) {
    public static Since exactly(long time) {
        return new Since(time, true);
    }

    public static Since atLeast(long time) {
        return new Since(time, false);
    }

    /** When the first of two states began. That is known exactly only if both beginnings are. */
    public Since earlier(Since other) {
        return new Since(Math.min(time, other.time), isExact && other.isExact);
    }
}
