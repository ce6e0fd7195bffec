package dev.drover.itest.kamelet;

import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import org.junit.jupiter.api.Test;

/** Tests a user's route on {@code direct:drover-transform}, which {@code transform.yaml} makes depend on the copy. */
class TransformIT extends FleetTestBase {
    @Override
    protected Object[] droverFlags() {
        return new Object[] {"--routes", ChildProcess.PROJECT.resolve("itest/src/test/resources/routes")};
    }

    @Test
    void eachEdgeGetsWhatTheRouteMadeOfItsCopy() {
        hub.apply(settings, "{metadata: {labels: {fate: stamp}}, data: {text: '🐑 {{x}} ${body}'}}");
        propagate(EVERY_EDGE);

        for (TestCluster edge : fleet.edges) {
            String expected = "{seen: %s ConfigMap %s settings, text: '🐑 {{x}} ${body}'}".formatted(edge, ns);
            awaitField(edge, settings, "/data", expected);
        }
        awaitTrue(policy, "Applied");
    }

    @Test
    void aRouteThatThrowsLeavesTheOldCopyAndSaysWhy() {
        assertThat(problemWith("throw")).contains("cannot stand");
    }

    @Test
    void aRouteThatQuotesASecretAsItThrowsRevealsNoValue() {
        ObjectRef secret = new ObjectRef("v1", "Secret", ns, "login");
        hub.apply(secret, "{metadata: {labels: {fate: throw}}, data: {password: aHVudGVyMg==}}");
        propagate(only(edge1));

        assertThat(awaitProblem(edge1, secret, "RenderFailed")).contains("cannot stand", "password");
        assertThat(hub.get(policy) + drover.log()).doesNotContain("aHVudGVyMg", "hunter2");
    }

    @Test
    void aRouteThatRenamesLeavesTheOldCopyAndSendsNoOther() {
        assertThat(problemWith("rename")).contains("the same apiVersion, kind, namespace and name");
        assertThat(edgesHolding(settings.named("renamed"))).isEmpty();
    }

    /** Edits a delivered object so that its render fails, mends it again, and returns what the hub said between. */
    private String problemWith(String fate) {
        hub.apply(settings, RED);
        propagate(only(edge1));
        awaitOn(settings, edge1);
        JsonNode lastGood = edge1.get(settings);

        hub.patch(settings, "metadata: {labels: {fate: %s}}".formatted(fate));
        String message = awaitProblem(edge1, settings, "RenderFailed");
        letDroverCatchUp();
        assertThat(edge1.get(settings)).isEqualTo(lastGood);

        hub.patch(settings, "{metadata: {labels: null}, data: {colour: blue}}");
        awaitField(edge1, settings, "/data/colour", "blue");
        awaitTrue(policy, "Applied");
        return message;
    }
}
