package dev.drover.itest.support;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Assertions over time. */
public final class AsyncAssertions {
    /** Only a failing test waits this long. It is three times Drover's longest backoff. */
    public static final Duration LIMIT = Duration.ofSeconds(90);

    private AsyncAssertions() {}

    public static void eventually(ThrowingRunnable assertion) {
        polling().atMost(LIMIT).untilAsserted(assertion);
    }

    /**
     * Fails at the first lapse. For tests of a timer; where there is none, use {@link FleetTestBase#letDroverCatchUp}.
     */
    public static void throughout(Duration period, ThrowingRunnable assertion) {
        polling().failFast(assertion).during(period).atMost(LIMIT).untilAsserted(assertion);
    }

    private static ConditionFactory polling() {
        return Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100));
    }
}
