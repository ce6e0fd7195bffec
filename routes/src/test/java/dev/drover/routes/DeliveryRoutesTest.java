package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteTestBase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeliveryRoutesTest extends RouteTestBase {
    @Test
    void anObjectReachesEachEdgeInOneWriteAfterItsNamespace() {
        deliverSettings();
        assertThat(edges.writes)
                .hasSize(4)
                .containsSubsequence("Create Namespace shop on a", "Create ConfigMap shop/settings on a");
        assertThat(meters.get("drover.edge.requests")
                        .tags("action", "Create", "outcome", "Written")
                        .counter()
                        .count())
                .isEqualTo(4);
    }

    @Test
    void goingBackToAnEarlierValueIsAChangeToo() {
        deliverSettings();
        for (String colour : List.of("blue", "red", "blue")) {
            hub.put(SETTINGS, "data: {colour: " + colour + "}");
            expectColour("a", colour);
            expectColour("b", colour);
        }
        assertThat(edges.writes).hasSize(4 + 3 * 2);
    }

    @Test
    void aNamespaceThatNoPolicySelectsIsCreatedBare() {
        hub.put(SHOP, "metadata: {labels: {team: x}}");
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [{names: [settings]}]}");
        expectColour("a", "red");
        assertThat(edges.get("a", SHOP).at("/metadata/labels").fieldNames())
                .toIterable()
                .containsExactly("drover.dev/hub");
    }

    @Test
    void driftIsRepairedOnThatEdgeAlone() {
        deliverSettings();
        edges.edit("a", SETTINGS, copy -> {
            copy.putObject("data").put("colour", "theirs");
            Json.remove(copy, "/metadata/managedFields/0/fieldsV1", "f:data");
        });
        expectColour("a", "red");
        assertThat(edges.writes.subList(4, edges.writes.size())).containsExactly("Update ConfigMap shop/settings on a");
    }

    @Test
    void anEdgeThatHangsDelaysNoOther() {
        deliverSettings();
        CompletableFuture<RequestOutcome> hanging = new CompletableFuture<>();
        edges.faults.put("a", hanging);
        IntStream.range(0, 50).forEach(n -> hub.put("ConfigMap/shop/c" + n, "{}"));
        eventually(() -> assertThat(edges.writes).hasSize(4 + 50));
        edges.faults.clear();
        hanging.complete(new RequestOutcome.Stale());
        eventually(() -> assertThat(edges.writes).hasSize(4 + 100));
    }

    @Test
    void aRefusalShowsOnThePolicyAndIsTriedAgain() {
        deliverSettings();
        RequestOutcome refusal =
                new RequestOutcome.Refused(new Problem(ProblemReason.REJECTED, "no {{blue}} ${here}"), List.of());
        edges.faults.put("b", CompletableFuture.completedFuture(refusal));
        hub.put(SETTINGS, "data: {colour: blue}");
        eventually(() -> assertThat(hub.status(POLICY).path("problems"))
                .containsExactly(MemoryHub.yaml("{cluster: b, object: ConfigMap shop/settings, reason: Rejected,"
                        + " message: 'no {{blue}} ${here}'}")));
        edges.faults.clear();
        expectColour("b", "blue");
        eventually(() -> assertThat(hub.status(POLICY).has("problems")).isFalse());
    }

    @Test
    void aChoiceIsNotActedOnBeforeItIsSaved() {
        hub.refusesWrites = true;
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(POLICY, EVERYWHERE);
        eventually(() -> assertThat(hub.refusedWrites).hasValueGreaterThan(2));
        assertThat(edges.writes).isEmpty();
        hub.refusesWrites = false;
        expectColour("a", "red");
    }
}
