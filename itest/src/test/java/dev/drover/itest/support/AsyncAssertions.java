package dev.drover.itest.support;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Asserts that something becomes true, or stays true, by polling. */
public final class AsyncAssertions {
    /** Only a failing test waits this long. It is three times Drover's longest backoff. */
    public static final Duration LIMIT = Duration.ofSeconds(90);

    private AsyncAssertions() {}

    public static void eventually(ThrowingRunnable assertion) {
        eventually(LIMIT, assertion);
    }

    public static void eventually(Duration limit, ThrowingRunnable assertion) {
        polling().atMost(limit).untilAsserted(assertion);
    }

    /**
     * Fails as soon as the assertion does. This is for tests of a timer; other tests show that nothing happens with
     * {@link FleetTestBase#letDroverCatchUp}.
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
