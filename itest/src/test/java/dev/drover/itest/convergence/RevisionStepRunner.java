package dev.drover.itest.convergence;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.ExpectedRevisions;
import dev.drover.itest.convergence.model.RevisionModel;
import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.oracle.CheckResults;
import dev.drover.itest.convergence.oracle.RevisionChecks;
import dev.drover.itest.support.AsyncAssertions;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** Carries out the steps of revision rounds, and waits after each until the fleet rests at the predicted state. */
final class RevisionStepRunner {
    private final TestFleet fleet;
    private final Map<String, TestCluster> clusters;
    private final ProxiedAgents agents;
    private final Runnable release;
    private Map<CopyId, JsonNode> copies = Map.of();
    private CheckResults findings = new CheckResults();

    /** @param release runs {@code drover release}, since the test's low brake limits would hold the withdrawals */
    RevisionStepRunner(TestFleet fleet, Map<String, TestCluster> clusters, ProxiedAgents agents, Runnable release) {
        this.fleet = fleet;
        this.clusters = clusters;
        this.agents = agents;
        this.release = release;
    }

    void play(TestStep.RevisionStep step) {
        Map<CopyId, JsonNode> before = copies;
        Set<CopyId> damaged = new HashSet<>();
        for (TestStep.Write write : step.writes()) {
            TestCluster cluster = clusters.get(write.cluster());
            switch (write.verb()) {
                case APPLY -> cluster.apply(write.ref(), write.yaml());
                case PATCH -> cluster.patch(write.ref(), write.yaml());
                case DELETE -> cluster.delete(write.ref());
            }
            damaged.add(new CopyId(write.cluster(), write.ref()));
        }
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollInterval(Duration.ofMillis(250))
                    .atMost(AsyncAssertions.LIMIT)
                    .until(() -> isReached(step.expected(), before, damaged));
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("The rollout did not converge:" + QuiescenceWaiter.lines(findings.pending));
        }
    }

    /** Checks that a revision round's Namespace has gone, so that its end causes no writes in the next round. */
    void checkCleanedUp(CheckResults results) {
        ObjectRef namespace = ObjectRef.ofNamespace(RevisionModel.NAME);
        clusters.values()
                .forEach(cluster -> results.expect(!cluster.has(namespace), cluster + " still has " + namespace));
    }

    /** Reads the copies last, so that they show whatever Drover and the agents did before they reported. */
    private boolean isReached(ExpectedRevisions expected, Map<CopyId, JsonNode> before, Set<CopyId> damaged) {
        assertThat(fleet.drover.isAlive()).as("Drover still runs").isTrue();
        if (fleet.hub.listLike(ObjectRef.ofEdge("")).stream()
                .anyMatch(edge -> TestFleet.hasTrueCondition(edge, "WithdrawalHeld"))) {
            release.run();
        }
        findings = new CheckResults();
        RevisionChecks checks = new RevisionChecks(fleet, expected, findings);
        checks.checkHub();
        agents.check(findings);
        copies = RevisionChecks.copies(fleet);
        checks.checkCopies(before, damaged, copies);
        if (!findings.broken.isEmpty()) {
            throw new AssertionError("A promise was broken:" + QuiescenceWaiter.lines(findings.broken));
        }
        return findings.pending.isEmpty();
    }
}
