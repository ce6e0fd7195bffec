package dev.drover.itest.edge;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.RED;
import static dev.drover.itest.support.process.FaultProxy.HALF_AN_ANSWER;
import static dev.drover.itest.support.process.FaultProxy.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.EdgeConnectionTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PushOnly;
import dev.drover.itest.support.process.FaultProxy;
import dev.drover.itest.support.process.FaultProxy.Call;
import dev.drover.itest.support.process.FaultProxy.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Injects faults before the first edge. The second edge must be unaffected, and the first must catch up by itself. */
@PushOnly("it changes the kubeconfig in an edge's Secret")
@Tag("slow")
class FaultsIT extends EdgeConnectionTestBase {
    @TempDir
    static Path folder;

    private FaultProxy proxy;

    @BeforeEach
    void deliverThroughTheProxy() throws IOException, GeneralSecurityException {
        proxy = new FaultProxy(edge1, folder);
        useKubeconfig(proxy.kubeconfig());
        eventually(() -> assertThat(proxy.calls).isNotEmpty());
        setColour("red");
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Applied");
    }

    @AfterEach
    void closeProxy() {
        proxy.close();
    }

    @Test
    void aSlowEdgeIsSentFewRequestsAtOnce() {
        CompletableFuture<Void> release = new CompletableFuture<>();
        AtomicInteger held = new AtomicInteger();
        proxy.inject(call -> {
            if (!call.isWrite() || !call.path().contains(ns)) {
                return NONE;
            }
            held.incrementAndGet();
            return new Fault.Delay(release);
        });
        List<ObjectRef> many =
                IntStream.range(0, 20).mapToObj(n -> settings.named("n" + n)).toList();
        try {
            many.forEach(each -> hub.apply(each, RED));
            many.forEach(each -> awaitOn(each, edge2));
            eventually(() -> assertThat(held).as("drover.edge.concurrency").hasValue(8));
        } finally {
            release.complete(null);
        }
        many.forEach(each -> awaitOn(each, edge1, edge2));
    }

    @Test
    void aKindWhoseWritesHangDelaysNoOtherAndShows() {
        CompletableFuture<Void> release = new CompletableFuture<>();
        AtomicInteger held = new AtomicInteger();
        proxy.inject(call -> {
            if (!call.isWrite() || !call.path().contains("/secrets/")) {
                return NONE;
            }
            held.incrementAndGet();
            return new Fault.Delay(release);
        });
        try {
            IntStream.range(0, 20).forEach(n -> hub.apply(new ObjectRef("v1", "Secret", ns, "s" + n), Manifests.EMPTY));
            eventually(() -> assertThat(held).hasValue(8));
            setColour("blue");
            awaitColour(edge1, "blue");
            assertThat(held).as("none has timed out yet").hasValue(8);
            eventually(() -> assertThat(hub.get(policy).at("/status/problems").toString())
                    .contains("Secret " + ns + "/s", "did not answer in time"));
        } finally {
            release.complete(null);
        }
    }

    @Test
    void anEdgeThatHangsIsNotReadyAndKeepsNoConnection() {
        proxy.stallWatches();
        proxy.hangHandshakes();
        // Only probes, whose limit is short: a write that hangs would take 30 s of the test.
        proxy.inject(call -> call.path().contains("/ledger-") && !call.isWrite() ? HALF_AN_ANSWER : NONE);
        awaitNotReady("Unreachable", "");
        setColour("blue");
        awaitColour(edge2, "blue");

        proxy.heal();
        awaitColour(edge1, "blue");
        eventually(() -> assertThat(proxy.hanging()).isZero());
    }

    @Test
    void anEdgeThatThrottlesIsLeftAloneForAsLongAsItAsksAndIsNotListedAgain() {
        JsonNode ready = readiness();
        List<Call> refused = new CopyOnWriteArrayList<>();
        proxy.calls.clear();
        proxy.inject(call -> {
            refused.add(call);
            return new Fault.Answer(429, "Retry-After: 4\r\n");
        });
        setColour("blue");
        awaitColour(edge2, "blue");
        // By the third round, it has served nothing for as long as a silent edge is given.
        eventually(() ->
                assertThat(refused).anyMatch(call -> since(refused.get(0), call).toSeconds() >= 8));
        proxy.heal();
        awaitColour(edge1, "blue");

        // What came at once was on its way already.
        assertThat(proxy.calls)
                .extracting(call -> since(refused.get(0), call).toSeconds())
                .doesNotContain(2L, 3L);
        assertThat(proxy.calls).noneMatch(Call::isListing);
        assertThat(readiness()).isEqualTo(ready);
    }

    private static Duration since(Call first, Call later) {
        return Duration.ofNanos(later.time() - first.time());
    }

    @Test
    void anEdgeThatDeniesSaysSo() {
        proxy.inject(call -> call.isWrite() ? new Fault.Answer(403, "") : NONE);
        setColour("blue");
        awaitColour(edge2, "blue");
        assertThat(awaitProblem(edge1, settings, "Forbidden")).contains("403");

        proxy.inject(call -> new Fault.Answer(401, ""));
        awaitNotReady("Unauthorized", "401");
        proxy.heal();
        awaitColour(edge1, "blue");
    }

    @Test
    void whatAnExpiredWatchMissedIsPutRight() {
        proxy.stallWatches();
        edge1.delete(settings);
        proxy.expireStalledWatches();
        awaitOn(settings, edge1, edge2);
        assertThat(drover.log()).doesNotContain("fallen behind");
    }

    @Test
    void watchesThatStallAreNoticedOnAnEdgeAndOnTheHub() throws IOException, GeneralSecurityException {
        try (FaultProxy hubProxy = new FaultProxy(hub, folder)) {
            drover.startAs(hubProxy.kubeconfig());
            setColour("green");
            awaitColour(edge1, "green");
            awaitTrue(policy, "Applied");

            proxy.stallWatches();
            setColour("blue");
            awaitColour(edge1, "blue");
            // Drover's write makes it suspect the edge's watch of a stall. Its status write will do the same on the
            // hub.
            hubProxy.stallWatches();
            edge1.patch(settings, "data: {colour: drifted}");
            ObjectRef late = settings.named("late");
            hub.apply(late, RED);
            edge2.delete(settings);

            awaitColour(edge1, "blue");
            awaitOn(late, edge1, edge2);
            assertThat(drover.log()).contains("has fallen behind");
        } finally {
            drover.kill();
        }
    }
}
