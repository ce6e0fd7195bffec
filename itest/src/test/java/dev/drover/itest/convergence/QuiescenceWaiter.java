package dev.drover.itest.convergence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.convergence.oracle.CheckResults;
import dev.drover.itest.convergence.oracle.CheckpointInterval;
import dev.drover.itest.convergence.oracle.ObservedFleet;
import dev.drover.itest.support.TestFleet;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** Waits until the fleet passes the checks, and no server has then had a write for a while. */
final class QuiescenceWaiter {
    /** A Namespace that is deleted and wanted again costs several of Drover's longest backoffs. */
    private static final Duration LIMIT = Duration.ofMinutes(3);

    /** This is longer than the withdrawal grace period, and longer than Drover delays a status write. */
    private static final Duration QUIET = Duration.ofMillis(2500);

    private final TestFleet fleet;
    private final Function<ObservedFleet, CheckResults> check;
    private ObservedFleet snapshot = ObservedFleet.EMPTY;
    private CheckResults findings = new CheckResults();
    private WriteCounters writes = WriteCounters.NONE;
    private Duration quietSince = CheckpointInterval.now();
    private String recentActivity = "";

    QuiescenceWaiter(TestFleet fleet, Function<ObservedFleet, CheckResults> check) {
        this.fleet = fleet;
        this.check = check;
    }

    ObservedFleet snapshot() {
        return snapshot;
    }

    CheckResults findings() {
        return findings;
    }

    void await() {
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollInterval(Duration.ofMillis(1300))
                    .atMost(LIMIT)
                    .until(this::isSettled);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(
                    findings.pending.isEmpty()
                            ? "The fleet is right, but keeps getting writes: " + recentActivity
                            : "The fleet did not converge:" + lines(findings.pending));
        }
    }

    private boolean isSettled() {
        assertThat(fleet.drover.isAlive()).as("Drover still runs").isTrue();
        if (!writes.equals(WriteCounters.NONE)
                && CheckpointInterval.now().minus(quietSince).compareTo(QUIET) < 0) {
            return false;
        }
        boolean isReady = fleet.drover.isReady();
        ObservedFleet last = snapshot;
        snapshot = ObservedFleet.of(fleet);
        findings = check.apply(snapshot);
        findings.expect(isReady, "Drover is not ready");
        if (!findings.broken.isEmpty()) {
            throw new AssertionError("A promise was broken:" + lines(findings.broken));
        }
        if (!findings.pending.isEmpty() || (!writes.equals(WriteCounters.NONE) && !snapshot.equals(last))) {
            recentActivity = "objects change";
            writes = WriteCounters.NONE;
            return false;
        }
        WriteCounters earlier = writes;
        writes = WriteCounters.of(fleet, true);
        quietSince = CheckpointInterval.now();
        recentActivity = writes.since(earlier).toString();
        return writes.equals(earlier);
    }

    static String lines(List<String> faults) {
        return faults.stream().sorted().map(fault -> "\n  " + fault).collect(Collectors.joining());
    }
}
