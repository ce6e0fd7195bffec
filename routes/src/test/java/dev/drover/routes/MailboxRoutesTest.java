package dev.drover.routes;

import static dev.drover.routes.support.MemoryHub.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiResponse;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests mailbox.yaml. */
class MailboxRoutesTest extends PullDeliveryTestBase {
    private static final ObjectKey WORK = new ObjectKey(Kind.MANIFEST_WORK, "drover-edge-p", "copies-1");

    @Test
    void aCopyCountsOnceItsAgentReportsItAndAnEditRewritesOneWorkAndTheIndex() {
        IntStream.range(0, 30).forEach(n -> hub.put("ConfigMap/shop/c" + n, "data: {text: " + "x".repeat(4000) + "}"));
        deliver(EVERYWHERE, 96);
        assertThat(snapshot().works()).hasSizeGreaterThan(4);
        assertThat(hub.status(PULL).path("agentVersion").asText()).isEqualTo("9.9");
        mailboxes.writes.clear();

        hub.put(SETTINGS, "data: {colour: blue}");
        eventually(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(95));
        withAgent(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(96));
        assertThat(mailboxes.writes).hasSize(2).last().isEqualTo("PATCH drover-edge-p index");
        assertThat(edges.writes).noneMatch(write -> write.endsWith("on p"));
    }

    @Test
    void aWorkThatIsEditedOrDeletedOnTheHubIsPutRight() {
        deliver(EVERYWHERE, 6);
        String right = storedManifests();
        mailboxes.edit(WORK, spec -> ((ObjectNode) spec.findValue("data")).put("colour", "forged"));
        eventually(() -> assertThat(storedManifests()).isEqualTo(right));
        mailboxes.delete(WORK);
        eventually(() -> assertThat(snapshot().manifests()).hasSize(2));
        assertThat(snapshot().index().removals()).isEmpty();
    }

    @Test
    void aCopyThatTheHubWillNotStoreIsAProblemAndDelaysNoOther() {
        mailboxes.refusals = request -> request.body().contains("c2VzYW1l")
                ? new ApiResponse(413, "{\"message\":\"too large: c2VzYW1l\"}")
                : null;
        hub.put("Secret/shop/key", "data: {word: c2VzYW1l}");
        deliver(EVERYWHERE, 8);
        expectProblem(POLICY, "the hub does not take it into the mailbox: too large: ***");
        assertThat(agent.copies()).containsOnly(key(SHOP), key(SETTINGS));
    }

    @Test
    void aMailboxThatCannotBeWrittenShowsOnTheCopiesThatWait() {
        deliver(EVERYWHERE, 6);
        mailboxes.refusals = request -> new ApiResponse(403, "{\"message\":\"no right\"}");
        hub.put(SETTINGS, "data: {colour: blue}");
        expectProblem(POLICY, "no right");
        assertThat(hub.status(POLICY).path("problems")).hasSize(1);
        mailboxes.refusals = request -> null;
        withAgent(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(6));
    }
}
