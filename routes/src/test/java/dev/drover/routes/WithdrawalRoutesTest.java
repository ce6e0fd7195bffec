package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.edge.watch.EdgeEventHandler;
import dev.drover.hub.HubEventHandler;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteTestBase;
import dev.drover.safety.DeletionConfirmationGate;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WithdrawalRoutesTest extends RouteTestBase {
    @Test
    void copiesGoAfterTheGraceAndTheirNamespaceAfterThem() {
        deliverSettings();
        long start = System.nanoTime();
        hub.delete(POLICY);
        eventually(() -> assertThat(edges.writes).hasSizeGreaterThan(4));
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(DeletionConfirmationGate.GRACE);
        eventually(() -> assertThat(edges.writes)
                .hasSize(8)
                .containsSubsequence("Delete ConfigMap shop/settings on a", "Delete Namespace shop on a"));
        eventually(() -> assertThat(wiring.copies.all((key, copy) -> true)).isEmpty());
    }

    @Test
    void aCopyThatAFreshReadStillWantsStays() {
        deliverSettings();
        hub.delete(SETTINGS);
        hub.putUnseen(SETTINGS, "data: {colour: red}");
        // A second read comes only after the first has been acted on.
        eventually(() -> assertThat(hub.freshReads).hasValueGreaterThan(2));
        assertThat(edges.writes).hasSize(4);
    }

    @Test
    void aFreshReadThatOutlastsAStopLogsNoFailure() {
        assertThat(logOfAFreshRead(() -> {
                    context.stop();
                    hub.answer.completeExceptionally(new DroverException("the connection was closed"));
                }))
                .doesNotContain("failed", "\tat ");
        assertThat(edges.writes).hasSize(4);
    }

    @Test
    void aBatchThatFailsIsLoggedInOneLine() {
        assertThat(logOfAFreshRead(() -> hub.answer.completeExceptionally(new DroverException("no luck"))))
                .contains("drover-batch-unwanted failed: no luck")
                .doesNotContain("\tat ");
    }

    /** The rest of the batch's steps run on the thread that ends the read. */
    private String logOfAFreshRead(Runnable end) {
        deliverSettings();
        hub.answer = new CompletableFuture<>();
        hub.delete(SETTINGS);
        eventually(() -> assertThat(hub.lastRead.getNumberOfDependents()).isPositive());
        PrintStream stderr = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try {
            end.run();
        } finally {
            System.setErr(stderr);
        }
        return log.toString(StandardCharsets.UTF_8);
    }

    @Test
    void aKindThatCannotBeListedKeepsItsCopiesAndSaysWhy() {
        deliverSettings();
        HubEventHandler configMaps =
                new HubEventHandler(wiring.hubCache, MemoryHub.key(SETTINGS).kind());
        configMaps.onFailure(new DroverException("forbidden"));
        hub.delete(SETTINGS);
        eventually(() -> assertThat(hub.status("EdgeCluster.drover.dev//a")
                        .at("/problems/0/message")
                        .asText())
                .contains("forbidden"));
        assertThat(edges.writes).hasSize(4);
        configMaps.onSynced(Set.of());
        eventually(() -> assertThat(edges.writes).contains("Delete ConfigMap shop/settings on a"));
    }

    @Test
    void aPolicyIsNotReadyWhileAnEdgeCannotListItsCopies() {
        deliverSettings();
        edges.intake("a", MemoryHub.key(SETTINGS).kind()).onFailure(new DroverException("no right"));

        expectProblem(POLICY, "the edge cannot list ConfigMap: no right");
        assertThat(Conditions.isTrue(Conditions.find(hub.status(POLICY), "Ready")))
                .isFalse();
    }

    @Test
    void aNamespaceThatWaitsForTheListingOfAnotherKindGoesOnceThatSucceeds() {
        deliverSettings();
        EdgeEventHandler secrets = edges.intake("a", Kind.SECRET);
        secrets.onFailure(new DroverException("no right"));
        hub.delete(POLICY);
        eventually(() -> assertThat(edges.writes).contains("Delete Namespace shop on b"));
        eventually(() -> assertThat(
                        hub.status("EdgeCluster.drover.dev//a").path("problems").toString())
                .contains("left as it is, because the edge cannot list Secret"));
        assertThat(edges.writes).doesNotContain("Delete Namespace shop on a");
        secrets.onSynced(Set.of());
        eventually(() -> assertThat(edges.writes).contains("Delete Namespace shop on a"));
    }

    @Test
    void aDrainedEdgeIsEmptiedAndThenSaysSo() {
        deliverSettings();
        hub.put("EdgeCluster.drover.dev//a", "spec: {drain: true}");
        eventually(
                () -> assertThat(Conditions.isTrue(Conditions.find(hub.status("EdgeCluster.drover.dev//a"), "Drained")))
                        .isTrue());
        assertThat(edges.writes.subList(4, edges.writes.size()))
                .containsExactly("Delete ConfigMap shop/settings on a", "Delete Namespace shop on a");
    }

    @Test
    void aNamespaceThatIsForcedAwayTakesItsCopiesAlongThoughItsObjectsAreStillListed() {
        deliverSettings();
        hub.delete(SHOP);
        eventually(() -> assertThat(edges.writes)
                .containsSubsequence("Delete ConfigMap shop/settings on a", "Delete Namespace shop on a"));
        hub.put(SHOP, "{}");
        expectColour("a", "red");
    }

    @Test
    void aNamespaceThatOnlyTheCacheLacksTakesNoCopyAlong() {
        deliverSettings();
        new HubEventHandler(wiring.hubCache, Kind.NAMESPACE).onDelete(MemoryHub.key(SHOP));
        eventually(() -> assertThat(hub.freshReads).hasValueGreaterThan(1));
        assertThat(edges.writes).noneMatch(write -> write.startsWith("Delete"));
    }
}
