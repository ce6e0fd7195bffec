package dev.drover.sandbox;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** Waits for a condition on the caller's thread. */
public final class ConditionWaiter {
    private ConditionWaiter() {}

    /** Whether the condition came to hold in time. An exception from it ends the wait. */
    public static boolean until(Duration limit, Callable<Boolean> condition) {
        return until(limit, Duration.ofMillis(100), condition);
    }

    /** As {@link #until(Duration, Callable)}, with a pause of {@code interval} between two tests of the condition. */
    public static boolean until(Duration limit, Duration interval, Callable<Boolean> condition) {
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(interval)
                    .atMost(limit)
                    .until(condition);
            return true;
        } catch (ConditionTimeoutException e) {
            return false;
        }
    }
}
