package dev.drover.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.GoldenFiles;
import dev.drover.InMemoryHubState;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.report.StatusControllers;
import dev.drover.spi.Dialect;
import dev.drover.spi.HubWrite;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.PolicySummary;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutProgress;
import dev.drover.spi.RolloutSummary;
import dev.drover.status.rules.PolicyStatus;
import dev.drover.status.rules.RolloutStatusCodec;
import dev.drover.status.rules.TopProblems;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Pins what a restart reads back from the hub: a policy's status, and the ConfigMap {@code status-controllers}. */
class StoredStatusGoldenTest {
    private static final String POLICY = "Propagation.drover.dev//shop";
    private static final String SPEC = """
            metadata: {uid: uid-p, generation: 4, resourceVersion: '40'}
            spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}], rollout: {maxConcurrent: 1}}
            """;
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    private final Dialect dialect = new DroverDialect();
    private final InMemoryHubState state = new InMemoryHubState(dialect);

    private static HubObject policyWith(ObjectNode status) {
        return Fixtures.hubObject(POLICY, SPEC + "status: " + status);
    }

    @Test
    void aPolicysStatusHoldsItsEdgesItsRolloutAndItsProblems() {
        PlacementDecision decision = new PlacementDecision.Chosen(Set.of("c", "a", "b"));
        RolloutProgress rollout = new RolloutProgress(
                "0123abcd",
                2,
                3,
                1,
                List.of("b", "c"),
                List.of("b"),
                Map.of("a", NOW),
                OptionalLong.of(99),
                List.of(),
                List.of(),
                Optional.empty());
        RolloutSummary ofRollout = new RolloutSummary(
                Optional.of(rollout),
                RevisionHistory.EMPTY,
                Map.of(),
                Set.of(),
                List.of(),
                Optional.empty(),
                Optional.empty());
        ProblemEntry held = new ProblemEntry("c", "ConfigMap shop/settings", new Problem(ProblemReason.HELD, "wave 3"));
        PolicySummary summary = new PolicySummary(decision, 1, 3, 1, 1, held, List.of(held), Set.of(), ofRollout);

        GoldenFiles.assertMatches(
                "policy-status",
                PolicyStatus.of(policyWith(dialect.decisionAsStatus(decision).removeNulls()), summary, NOW));

        HubObject stored = policyWith(GoldenFiles.read("policy-status"));
        assertThat(PlacementDecision.savedIn(stored)).isEqualTo(decision.edges());
        assertThat(RolloutStatusCodec.read(stored.status().tree())).contains(rollout);
        assertThat(TopProblems.readFrom(stored.status().tree())).containsExactly(held);
    }

    @Test
    void theDigestsOfAPolicysInputsStayTheSame() {
        state.put("Namespace//shop", "metadata: {uid: uid-n, resourceVersion: '10'}");
        state.put("EdgeCluster.drover.dev//a", "metadata: {uid: uid-a, generation: 1, resourceVersion: '11'}");
        HubObject web = state.put("Deployment.apps/shop/web", "metadata: {uid: uid-w, generation: 2}");
        HubObject key = state.put("Secret/shop/key", "metadata: {uid: uid-k, resourceVersion: '13'}");
        HubObject policy = state.put(POLICY, SPEC);

        Map<String, String> digests = new PolicyInputDigester(state.hub, state.wiring.placements)
                .digests(state.hub.policies().get(policy.key()), List.of(web.key(), key.key()));
        ObjectNode status = Json.object();
        digests.forEach(status.putObject(PolicyInputDigester.STATUS_FIELD)::put);
        GoldenFiles.assertMatches("policy-input-digests", status);

        assertThat(Json.stringMap(GoldenFiles.read("policy-input-digests").path(PolicyInputDigester.STATUS_FIELD)))
                .hasSize(5)
                .isEqualTo(digests);
    }

    @Test
    void statusControllersListsOneFieldManagerOnEachLineUnderItsKind() {
        Kind kind = new Kind("cert-manager.io", "Certificate");
        ObjectNode configMap = ((HubWrite.Create) StatusControllers.adding(kind, "issuer", state.hub))
                .object()
                .tree();
        state.hub.put(HubObject.of(configMap.deepCopy()));
        HubWrite.Patch second = (HubWrite.Patch) StatusControllers.adding(kind, "readiness", state.hub);
        configMap.set("data", second.parts().tree().path("/data"));
        GoldenFiles.assertMatches("status-controllers", configMap);

        state.hub.put(HubObject.of(GoldenFiles.read("status-controllers")));
        assertThat(List.of("issuer", "readiness", "another"))
                .map(manager -> Fixtures.hubObject(
                        "Certificate.cert-manager.io/shop/web",
                        "metadata: {managedFields: [{manager: " + manager + ", fieldsV1: {'f:status': {'f:a': {}}}}]}"))
                .map(object -> StatusControllers.writeStatusOf(object, state.hub))
                .containsExactly(true, true, false);
    }
}
