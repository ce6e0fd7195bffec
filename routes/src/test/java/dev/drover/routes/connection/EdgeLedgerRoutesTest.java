package dev.drover.routes.connection;

import static dev.drover.routes.support.RouteTestBase.EVERYWHERE;
import static dev.drover.routes.support.RouteTestBase.POLICY;
import static dev.drover.routes.support.RouteTestBase.SETTINGS;
import static dev.drover.routes.support.RouteTestBase.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Ownership;
import dev.drover.routes.support.ConnectedRouteTestBase;
import org.junit.jupiter.api.Test;

/** edge-ledger.yaml. */
class EdgeLedgerRoutesTest extends ConnectedRouteTestBase {
    private static final String CREATE_LEDGER = "POST /api/v1/namespaces/drover-system/configmaps";
    private static final String PATCH_LEDGER = "PATCH /api/v1/namespaces/drover-system/configmaps/ledger-hub-1";
    private static final String JOB = "Job.batch/shop/migrate";

    private String ledger(String key) {
        return edge.get(LEDGER).path("data").path(key).asText();
    }

    @Test
    void aKindIsNeitherWatchedNorWrittenUntilTheLedgerNamesIt() {
        join();
        expectReady();
        edge.refuse(PATCH_LEDGER::equals, 403);
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(POLICY, EVERYWHERE);
        eventually(() -> assertThat(hub.get(POLICY).at("/status/problems").findValuesAsText("message"))
                .anyMatch(message -> message.contains("the edge's ledger cannot be written")));
        assertThat(edge.requests).noneMatch(request -> request.startsWith("WATCH") || request.contains("/shop"));

        edge.recover();
        expectColour(edge, "red");
        assertThat(ledger("kinds")).contains("ConfigMap", "Namespace");
        assertThat(edge.requests)
                .containsSubsequence(
                        PATCH_LEDGER, "WATCH /api/v1/configmaps", "PATCH /api/v1/namespaces/shop/configmaps/settings");
    }

    @Test
    void anEdgeWhoseLedgerCannotBeClaimedIsNotReady() {
        edge.refuse(CREATE_LEDGER::equals, 403);
        join();
        expectNotReady("Forbidden");
        edge.recover();
        expectReady();
    }

    @Test
    void aDeletedLedgerIsWrittenAgainWithItsKinds() {
        deliverSettings();
        edge.delete(LEDGER);
        eventually(() -> assertThat(ledger("kinds")).contains("ConfigMap", "Namespace"));
    }

    @Test
    void aJobIsCreatedOnlyAfterTheLedgerHasTheIntent() {
        deliverSettings();
        hub.put(JOB, "spec: {template: {spec: {containers: [{name: a, image: a}]}}}");
        eventually(() -> assertThat(edge.get(JOB).isMissingNode()).isFalse());
        assertThat(ledger("jobs")).contains(JOB);
        assertThat(edge.requests)
                .containsSubsequence(
                        "GET /apis/batch/v1/namespaces/drover-system/jobs",
                        PATCH_LEDGER,
                        "PATCH /apis/batch/v1/namespaces/shop/jobs/migrate");
    }

    @Test
    void anUnjoinEndsWithTheDeletionOfTheLedger() {
        join();
        expectReady();
        hub.put(
                EDGE_CLUSTER,
                "{metadata: {annotations: {%s: drain}}, spec: {push: {secretName: a}}}".formatted(Ownership.UNJOIN));
        eventually(() -> assertThat(edge.get(LEDGER).isMissingNode()).isTrue());
    }
}
