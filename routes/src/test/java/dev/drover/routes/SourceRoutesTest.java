package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.edge.watch.EdgeEventHandler;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteTestBase;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.camel.Message;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;

/** Tests the source kamelets in a user's route that starts beside the running pipeline. */
class SourceRoutesTest extends RouteTestBase {
    private void listen(String kamelet, Consumer<Message> step) throws Exception {
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from("kamelet:" + kamelet).process(exchange -> step.accept(exchange.getMessage())));
    }

    @Test
    void aLateRouteGetsWhatIsThereAsAMapOfItsOwnAndThenTheDeletion() throws Exception {
        deliverSettings();
        List<String> received = new CopyOnWriteArrayList<>();
        listen("hub-source?kinds=configmap", message -> {
            Map<?, ?> body = message.getBody(Map.class);
            received.add(message.getHeader("DroverDeleted") + " " + body.get("kind") + " " + body.get("data"));
            body.clear();
        });
        eventually(() -> assertThat(received).containsExactly("false ConfigMap {colour=red}"));
        edges.edit("a", SETTINGS, copy -> copy.withObjectProperty("metadata").remove("managedFields"));
        eventually(() -> assertThat(edges.writes).contains("Update ConfigMap shop/settings on a"));
        expectColour("a", "red");

        hub.delete(SETTINGS);

        eventually(() -> assertThat(received).hasSize(2).endsWith("true ConfigMap null"));
    }

    @Test
    void aProblemThatEndsBeforeTheRouteCouldTakeItLeavesNoRecoveryBehind() throws Exception {
        deliverSettings();
        List<String> tried = new CopyOnWriteArrayList<>();
        List<String> taken = new CopyOnWriteArrayList<>();
        listen("problem-source?after=0s", message -> {
            String event = message.getHeader("DroverEvent") + " " + message.getHeader("DroverEdge");
            tried.add(event);
            if (event.endsWith("a")) {
                throw new IllegalStateException("the webhook is down");
            }
            taken.add(event);
        });
        RequestOutcome refusal = new RequestOutcome.Refused(new Problem(ProblemReason.REJECTED, "no"), List.of());
        List.of("a", "b").forEach(edge -> edges.faults.put(edge, CompletableFuture.completedFuture(refusal)));

        hub.put(SETTINGS, "data: {colour: blue}");
        eventually(() -> assertThat(tried).containsSubsequence("PROBLEM a", "PROBLEM a"));
        edges.faults.remove("a");
        expectColour("a", "blue");
        edges.faults.clear();
        eventually(() -> assertThat(taken).contains("RECOVERY b"));

        assertThat(taken).containsExactly("PROBLEM b", "RECOVERY b");
        assertThat(tried).doesNotContain("RECOVERY a");
    }

    @Test
    void anEdgeThatIsLostFromTheStartIsReportedOnceForEachCopyThatIsWantedThere() throws Exception {
        List<String> received = new CopyOnWriteArrayList<>();
        listen("edge-source?kinds=ConfigMap&listed=false", message -> {
            if (message.getHeader("DroverUnreachable", Boolean.class)) {
                received.add(message.getHeader("DroverEvent") + " " + message.getHeader("DroverEdge") + " "
                        + message.getBody());
            }
        });
        String event = "STATUS c {apiVersion=v1, kind=ConfigMap, metadata={name=%s, namespace=shop}, status={}}";
        hub.put("EdgeCluster.drover.dev//c", "{}");
        lose("c");
        lose("b"); // It has listed its copies, and had none.
        hub.put("Namespace//other", "{}");
        hub.put("ConfigMap/other/unselected", "{}");
        hub.put(SETTINGS, "{}");
        hub.put(POLICY, EVERYWHERE);
        eventually(() -> assertThat(received).containsExactly(event.formatted("settings")));

        hub.put("ConfigMap/shop/later", "{}");
        eventually(() -> assertThat(received).containsExactly(event.formatted("settings"), event.formatted("later")));
    }

    @Test
    void aCopyLosesItsStatusWhileItsEdgeIsLostCannotListItOrIsForgotten() throws Exception {
        deliverSettings();
        edges.edit("b", SETTINGS, copy -> copy.set("status", MemoryHub.yaml("phase: Up")));
        List<String> received = new CopyOnWriteArrayList<>();
        listen("edge-source?kinds=ConfigMap&listed=false", message -> {
            if ("b".equals(message.getHeader("DroverEdge"))) {
                received.add("%s unreachable=%s ready=%s deleted=%s"
                        .formatted(
                                message.getBody(Map.class).get("status"),
                                message.getHeader("DroverUnreachable"),
                                message.getHeader("DroverReady"),
                                message.getHeader("DroverDeleted")));
            }
        });
        String reachable = "{phase=Up} unreachable=false ready=true deleted=false";
        String lost = "{} unreachable=true ready=false deleted=false";
        eventually(() -> assertThat(received).containsExactly(reachable));
        EdgeEventHandler watch = edges.intake("b", MemoryHub.key(SETTINGS).kind());

        lose("b");
        eventually(() -> assertThat(received).containsExactly(reachable, lost));
        wiring.edgeStates.markConnected("b");
        eventually(() -> assertThat(received).containsExactly(reachable, lost, reachable));
        watch.onFailure(new IllegalStateException("denied"));
        eventually(() -> assertThat(received).containsExactly(reachable, lost, reachable, lost));
        watch.onSynced(Set.of(MemoryHub.key(SETTINGS)));
        eventually(() -> assertThat(received).containsExactly(reachable, lost, reachable, lost, reachable));
        wiring.edgeStates.forget("b");
        wiring.jobRuns.forget("b");
        wiring.restoreGuard.forget("b");
        wiring.copies.on("b", (key, copy) -> copy.observed() != null).toList().forEach(wiring.copies::recordGone);
        eventually(() -> assertThat(received).containsExactly(reachable, lost, reachable, lost, reachable, lost));
    }
}
