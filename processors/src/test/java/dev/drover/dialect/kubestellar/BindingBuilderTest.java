package dev.drover.dialect.kubestellar;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.dialect.DefaultDialectContext;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubWrite;
import dev.drover.spi.PlacementDecision;
import java.time.Duration;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the Binding that Drover writes for a KubeStellar BindingPolicy. */
class BindingBuilderTest {
    private static final ObjectKey BINDING = BindingBuilder.keyOf(key(KubeStellarHubFixtures.POLICY));

    private final KubeStellarHubFixtures hubs = new KubeStellarHubFixtures();
    private final DialectContext context = new DefaultDialectContext(
            hubs.hub,
            hubs.wiring.placements,
            hubs.wiring.copies,
            hubs.wiring.edgeStates,
            hubs.wiring.edgeLocalCache,
            hubs.wiring.reports,
            hubs.wiring.ticker,
            Duration.ZERO);
    private final BindingPolicy policy =
            hubs.policy(KubeStellarHubFixtures.POLICY, "{downsync: [{objectNames: ['*']}]}");

    private CanonicalJson created() {
        hubs.wiring.placements.commit(policy, new PlacementDecision.Chosen(Set.of("b", "a")));
        return ((HubWrite.Create) BindingBuilder.nextWrite(BINDING, context)).object();
    }

    @Test
    void aBindingIsCreatedBeforeTheDecisionAndIsNotRewrittenUntilThen() {
        HubWrite.Create first = (HubWrite.Create) BindingBuilder.nextWrite(BINDING, context);
        assertThat(first.object().tree().findValues("clusterId")).isEmpty();

        hubs.put(BINDING.id(), first.object().text());
        assertThat(BindingBuilder.nextWrite(BINDING, context)).isEqualTo(new HubWrite.Wait());
    }

    @Test
    void aBindingIsSortedByGroupResourceNamespaceAndName() {
        Stream.of("Deployment.apps/a/4", "Secret/a/3", "ConfigMap/b/2", "ConfigMap/a/1", "Namespace//a", "Namespace//b")
                .forEach(id -> hubs.put(id, "{}"));
        JsonNode spec = created().tree().path("spec");
        assertThat(spec.findValuesAsText("clusterId")).containsExactly("a", "b");
        assertThat(spec.at("/workload/clusterScope").findValuesAsText("name")).containsExactly("a", "b");
        assertThat(spec.at("/workload/namespaceScope").findValuesAsText("name")).containsExactly("1", "2", "3", "4");
        assertThat(BindingBuilder.truncationWarning(policy, context)).isEmpty();
    }

    @Test
    void anOversizedBindingIsTruncatedWithAWarning() {
        IntStream.range(0, 4000).forEach(index -> hubs.put("ConfigMap/shop/" + "n".repeat(240) + index, "{}"));
        assertThat(created().text().length())
                .isBetween(GeneratedObjects.MAX_LIST_BYTES - 1000, GeneratedObjects.MAX_LIST_BYTES + 1000);
        assertThat(BindingBuilder.truncationWarning(policy, context)).isPresent();
    }

    @Test
    void aBindingThatIsInSyncNeedsNoWrite() {
        hubs.put("ConfigMap/shop/c", "{}");
        hubs.put(BINDING.id(), created().text());
        hubs.put(
                KubeStellarHubFixtures.POLICY,
                "{spec: {downsync: [{objectNames: ['*']}]}, status: {observedGeneration: 9}}");
        assertThat(BindingBuilder.nextWrite(BINDING, context)).isEqualTo(new HubWrite.None());
    }

    @Test
    void onlyKubeStellarsFinalizerIsTakenOffAndOnlyAsThePolicyIsDeleted() {
        String metadata = "metadata: {finalizers: [bindingpolicy.kubestellar.io/kscontroller, example.com/mine]%s}";
        assertThat(BindingPolicy.removeUpstreamFinalizers(
                        hubs.put(KubeStellarHubFixtures.POLICY, metadata.formatted(""))))
                .isEqualTo(new HubWrite.None());
        HubWrite write = BindingPolicy.removeUpstreamFinalizers(
                hubs.put(KubeStellarHubFixtures.POLICY, metadata.formatted(", deletionTimestamp: now")));
        assertThat(((HubWrite.Patch) write).parts().text())
                .isEqualTo("{\"/metadata/finalizers\":[\"example.com/mine\"]}");
    }
}
