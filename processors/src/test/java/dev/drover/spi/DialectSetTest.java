package dev.drover.spi;

import static dev.drover.Fixtures.hubObject;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Checks which dialects and kinds are served for the CRDs on a hub. */
class DialectSetTest {
    private static final String POLICIES = "bindingpolicies.control.kubestellar.io";
    private static final String CLUSTERS = "managedclusters.cluster.open-cluster-management.io";
    private static final Kind CLUSTER = Kind.parse("ManagedCluster.cluster.open-cluster-management.io");

    private final Map<ObjectKey, HubObject> hub = new HashMap<>();
    private final Function<ObjectKey, Optional<HubObject>> definitions = key -> Optional.ofNullable(hub.get(key));

    private void define(String name, boolean isDrovers, String established) {
        HubObject definition = hubObject(
                Kind.CRD + "//" + name,
                "{metadata: {labels: {%s: 'true'}}, status: {conditions: [{type: Established, status: '%s'}]}}"
                        .formatted(isDrovers ? Ownership.INSTALLED : "other", established));
        hub.put(definition.key(), definition);
    }

    private DialectSet served(String... before) {
        return DialectSet.builtIn().forHub(definitions, Set.of(before));
    }

    @Test
    void anotherProjectsDefinitionsInstallNothingAndTheirObjectsStillTravel() {
        define(POLICIES, false, "True");
        define(CLUSTERS, true, "True");
        assertThat(served().names()).isEmpty();
        assertThat(served().excludes(hubObject(CLUSTER + "//a", "{}"))).isFalse();
        assertThat(served().excludes(hubObject("Namespace//customization-properties", "{}")))
                .isFalse();
        assertThat(served().isOutdatedBy(definitions)).isFalse();
    }

    @Test
    void aDialectIsServedOnceItsPolicyCrdIsEstablishedAndRendersBeforeDroversOwn() {
        DialectSet before = served();
        define(POLICIES, true, "False");
        assertThat(before.isOutdatedBy(definitions)).isFalse();
        assertThat(before.missesPoliciesOf(definitions)).isFalse();

        define(POLICIES, true, "True");
        assertThat(before.isOutdatedBy(definitions)).isTrue();
        assertThat(before.missesPoliciesOf(definitions)).isTrue();
        assertThat(served().all()).map(Dialect::name).containsExactly("kubestellar", "drover");
        assertThat(served().missesPoliciesOf(definitions)).isFalse();
    }

    @Test
    void onlyTheKindsThatTheHubHasAreWaitedFor() {
        define(POLICIES, true, "True");
        DialectSet before = served();
        assertThat(before.controlKinds()).doesNotContain(CLUSTER);
        define(CLUSTERS, false, "True");
        assertThat(before.isOutdatedBy(definitions)).isTrue();
        assertThat(served().controlKinds()).contains(CLUSTER);
        assertThat(served().reportingKinds()).doesNotContain(CLUSTER);
    }

    @Test
    void aDialectStaysServedWithoutItsLabelAndIsRetiringWithoutItsPolicyCrds() {
        define(POLICIES, true, "True");
        DialectSet before = served();
        define(POLICIES, false, "True");
        assertThat(before.isOutdatedBy(definitions)).isFalse();
        assertThat(served("kubestellar").names()).containsExactly("kubestellar");
        hub.clear();
        assertThat(before.isOutdatedBy(definitions)).isTrue();
        assertThat(before.retiring()).isEmpty();
        assertThat(served("kubestellar").retiring()).map(Dialect::name).containsExactly("kubestellar");
    }
}
