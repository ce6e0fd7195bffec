package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.hub.HubEventHandler;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteTestBase;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An {@code except} rule that names a kind which the hub does not serve. */
class ExceptRoutesTest extends RouteTestBase {
    private static final String SECRET = "Secret/shop/db";
    private static final String EXCEPTING =
            "spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}], except: [{kinds: [%s]}]}";

    @BeforeEach
    void createObjects() {
        hub.put(SECRET, "data: {password: YQ==}");
        hub.put(SETTINGS, "data: {colour: red}");
    }

    private void expectApplied(String status, int copies) {
        eventually(() -> {
            JsonNode stored = hub.status(POLICY);
            assertThat(Conditions.find(stored, "Applied").path("status").asText())
                    .isEqualTo(status);
            assertThat(stored.at("/copies/applied").asInt()).isEqualTo(copies);
        });
    }

    @Test
    void aMisspelledKindIsNotSentUntilTheHubServesAKindOfThatName() {
        hub.put(POLICY, EXCEPTING.formatted("Secrte"));
        expectApplied("False", 4);
        expectProblem(POLICY, "except names Secrte, but the hub serves no such kind, and it may mean Secret");
        assertThat(Conditions.find(hub.status(POLICY), "Stalled").path("reason").asText())
                .isEqualTo("KindMissing");
        assertThat(edges.writes).noneMatch(write -> write.contains("Secret"));

        Map<Kind, ApiResource> served = new HashMap<>(MemoryHub.CATALOG.resources());
        Kind installed = Kind.parse("Secrte.example.com");
        served.put(installed, MemoryHub.resource(installed));
        HubEventHandler.publishServedKinds(wiring.hubCache, new ApiDiscovery(served, Set.of()));
        expectApplied("True", 6);
    }

    @Test
    void aMisspelledKindIsNotSentAsADependencyButAnotherPolicyStillSendsIt() {
        hub.put(
                "Deployment.apps/shop/web",
                "spec: {template: {spec: {containers: [{envFrom: [{secretRef: {name: db}}]}]}}}");
        hub.put(POLICY, """
                spec: {clusters: {selector: {}}, objects: [{kinds: [Deployment]}], dependencies: true,
                       except: [{kinds: [Secrte]}], overrides: [{merge: {metadata: {labels: {a: b}}}}]}""");
        expectApplied("False", 2);
        assertThat(hub.status(POLICY).path("problems").findValuesAsText("object"))
                .contains("Secret shop/db");

        hub.put("Propagation.drover.dev//other", """
                spec: {clusters: {selector: {matchLabels: {name: a}}}, objects: [{kinds: [Secret]}]}""");
        eventually(() -> assertThat(edges.writes)
                .filteredOn(write -> write.contains("Secret"))
                .containsExactly("Create Secret shop/db on a"));
    }

    @Test
    void aCopyOfAMisspelledKindStaysAsItIsUntilTheSpellingIsCorrected() {
        hub.put(POLICY, EXCEPTING.formatted("ServiceMonitor"));
        expectApplied("True", 6);
        expectProblem(POLICY, "except names ServiceMonitor, but the hub serves no such kind");

        hub.put(POLICY, EXCEPTING.formatted("Secrte"));
        expectApplied("False", 4);
        hub.put(SECRET, "data: {password: Yg==}");
        hub.put(SETTINGS, "data: {colour: blue}");
        expectColour("a", "blue");
        assertThat(edges.get("a", SECRET).at("/data/password").asText()).isEqualTo("YQ==");

        hub.put(POLICY, EXCEPTING.formatted("Secret"));
        eventually(() -> assertThat(edges.get("a", SECRET).isMissingNode()).isTrue());
    }
}
