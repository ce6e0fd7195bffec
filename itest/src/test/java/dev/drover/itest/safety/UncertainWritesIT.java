package dev.drover.itest.safety;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.process.FaultProxy.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.EdgeConnectionTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PushOnly;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.FaultProxy;
import dev.drover.itest.support.process.FaultProxy.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests writes to the first edge that a proxy loses, or delivers late. */
@PushOnly("it changes the kubeconfig in an edge's Secret")
@Tag("slow")
class UncertainWritesIT extends EdgeConnectionTestBase {
    private static final String JOB =
            "spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}";

    @TempDir
    static Path folder;

    private final ObjectRef job = new ObjectRef("batch/v1", "Job", ns, "migrate");
    private final AtomicBoolean isCaught = new AtomicBoolean();
    private FaultProxy proxy;

    @BeforeEach
    void deliverThroughTheProxy() throws IOException, GeneralSecurityException {
        proxy = new FaultProxy(edge1, folder);
        useKubeconfig(proxy.kubeconfig());
        eventually(() -> assertThat(proxy.calls).isNotEmpty());
        setColour("red");
        propagate(only(edge1));
        awaitTrue(policy, "Applied");
    }

    @AfterEach
    void closeProxy() {
        proxy.close();
    }

    private void catchFirstWrite(ObjectRef object, Supplier<Fault> fault) {
        proxy.inject(call -> call.isWrite() && call.path().startsWith(object.path() + "?") && !isCaught.getAndSet(true)
                ? fault.get()
                : NONE);
    }

    @Test
    void aJobWhoseCreateMetA503IsCreatedAfterAll() {
        catchFirstWrite(job, () -> new Fault.Answer(503, ""));
        hub.apply(job, JOB);
        awaitOn(job, edge1);
        assertThat(isCaught).isTrue();
    }

    @Test
    void aJobWhoseIntentOutlivedDroverIsCreatedOnlyIfItNeverWas() {
        ObjectRef cameAndWent = job.named("came-and-went");
        AtomicInteger creates = new AtomicInteger();
        proxy.inject(call -> {
            boolean isCreate = call.isWrite() && call.path().contains("/jobs/");
            creates.addAndGet(isCreate ? 1 : 0);
            return isCreate ? new Fault.Hang("") : NONE;
        });
        hub.apply(job, JOB);
        hub.apply(cameAndWent, JOB);
        eventually(() -> assertThat(creates).hasValue(2));
        drover.kill();
        edge1.apply(cameAndWent, JOB);
        edge1.delete(cameAndWent);
        proxy.heal();

        drover.start();
        awaitOn(job, edge1);
        eventually(
                () -> assertThat(awaitProblem(edge1, cameAndWent, "NotReady")).contains("may have run"));
        assertThat(edgesHolding(cameAndWent)).isEmpty();
    }

    @Test
    void aJobIsNotSentAgainWhileAProxySwallowsTheEventsThatWouldShowItsRun() {
        Fault emptyAnswer = new Fault.Hang("HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        proxy.inject(call -> {
            if (call.isWrite() && call.path().startsWith(job.path() + "?") && !isCaught.getAndSet(true)) {
                return new Fault.Answer(503, "");
            }
            return call.path().contains("?fieldSelector") && call.path().contains("watch=true") ? emptyAnswer : NONE;
        });
        hub.apply(job, JOB);
        eventually(() -> assertThat(awaitProblem(edge1, job, "Unreachable")).contains("without their events"));
        assertThat(edgesHolding(job)).isEmpty();

        proxy.inject(call -> NONE);
        awaitOn(job, edge1);
    }

    @Test
    void aWriteThatArrivesAfterItsSuccessorsRollsNothingBack() {
        CompletableFuture<Void> arrival = new CompletableFuture<>();
        catchFirstWrite(settings, () -> new Fault.Delay(arrival));
        setColour("old");
        eventually(() -> assertThat(isCaught).isTrue());
        drover.kill();
        setColour("new");
        drover.start();
        awaitColour(edge1, "new");
        long revision = edge1.revision();
        Object writes = edge1.writes("");

        arrival.complete(null);
        eventually(() -> assertThat(edge1.writes("")).isNotEqualTo(writes));
        assertThat(edge1.versionsLike(settings, revision))
                .noneMatch(version -> version.at("/data/colour").asText().equals("old"));
    }

    @Test
    void aCopyThatChangesBeforeEachWriteArrivesIsStillUpdated() {
        String body = "spec: {selector: {matchLabels: {a: b}}, minAvailable: %d}";
        ObjectRef budget = new ObjectRef("policy/v1", "PodDisruptionBudget", ns, "busy");
        hub.apply(budget, body.formatted(1));
        awaitOn(budget, edge1);
        AtomicInteger writes = new AtomicInteger();
        proxy.inject(call -> {
            if (call.isWrite() && call.path().startsWith(budget.path() + "?")) {
                String status = "status: {expectedPods: %d}".formatted(100 + writes.incrementAndGet());
                edge1.write(
                        "PATCH", budget.path() + "/status", "application/merge-patch+json", TestCluster.yaml(status));
            }
            return NONE;
        });
        hub.apply(budget, body.formatted(2));
        awaitField(edge1, budget, "/spec/minAvailable", "2");
        assertThat(writes).as("three conflicts, and then the patch").hasValue(4);
    }
}
