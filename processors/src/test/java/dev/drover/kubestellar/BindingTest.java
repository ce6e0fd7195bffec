package dev.drover.kubestellar;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.hub.DialectDesk;
import dev.drover.model.Amendment;
import dev.drover.model.Choice;
import dev.drover.model.Document;
import dev.drover.model.FleetState;
import dev.drover.model.ObjectKey;
import java.time.Duration;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BindingTest {
    private static final ObjectKey BINDING = Binding.keyOf(key(Hubs.POLICY));

    private final Hubs hubs = new Hubs();
    private final FleetState fleet = new DialectDesk(hubs.store, Duration.ZERO);
    private final BindingPolicy policy = hubs.policy(Hubs.POLICY, "{downsync: [{objectNames: ['*']}]}");

    private Document created() {
        hubs.store.demand().commit(policy, new Choice.Chosen(Set.of("b", "a")));
        return ((Amendment.Create) Binding.amend(BINDING, fleet)).object();
    }

    @Test
    void itIsCreatedBeforeTheChoiceAndIsNotRewrittenUntilThen() {
        Amendment.Create first = (Amendment.Create) Binding.amend(BINDING, fleet);
        assertThat(first.object().tree().findValues("clusterId")).isEmpty();

        hubs.put(BINDING.id(), first.object().text());
        assertThat(Binding.amend(BINDING, fleet)).isEqualTo(new Amendment.Wait());
    }

    @Test
    void itListsByGroupResourceNamespaceAndName() {
        Stream.of("Deployment.apps/a/4", "Secret/a/3", "ConfigMap/b/2", "ConfigMap/a/1", "Namespace//a", "Namespace//b")
                .forEach(id -> hubs.put(id, "{}"));
        JsonNode spec = created().tree().path("spec");
        assertThat(spec.findValuesAsText("clusterId")).containsExactly("a", "b");
        assertThat(spec.at("/workload/clusterScope").findValuesAsText("name")).containsExactly("a", "b");
        assertThat(spec.at("/workload/namespaceScope").findValuesAsText("name")).containsExactly("1", "2", "3", "4");
        assertThat(Binding.shortfall(policy, fleet)).isEmpty();
    }

    @Test
    void oneThatWouldOutgrowTheServerIsCutAndSaysSo() {
        IntStream.range(0, 4000).forEach(index -> hubs.put("ConfigMap/shop/" + "n".repeat(240) + index, "{}"));
        assertThat(created().text().length()).isBetween(Records.ROOM - 1000, Records.ROOM + 1000);
        assertThat(Binding.shortfall(policy, fleet)).isPresent();
    }

    @Test
    void oneThatIsRightTakesNoWrite() {
        hubs.put("ConfigMap/shop/c", "{}");
        hubs.put(BINDING.id(), created().text());
        hubs.put(Hubs.POLICY, "{spec: {downsync: [{objectNames: ['*']}]}, status: {observedGeneration: 9}}");
        assertThat(Binding.amend(BINDING, fleet)).isEqualTo(new Amendment.None());
    }

    @Test
    void onlyKubeStellarsFinalizerIsTakenOffAndOnlyAsThePolicyIsDeleted() {
        String metadata = "metadata: {finalizers: [bindingpolicy.kubestellar.io/kscontroller, example.com/mine]%s}";
        assertThat(Finalizers.amend(hubs.put(Hubs.POLICY, metadata.formatted(""))))
                .isEqualTo(new Amendment.None());
        Amendment write = Finalizers.amend(hubs.put(Hubs.POLICY, metadata.formatted(", deletionTimestamp: now")));
        assertThat(((Amendment.Patch) write).parts().text())
                .isEqualTo("{\"/metadata/finalizers\":[\"example.com/mine\"]}");
    }
}
