package dev.drover.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.InMemoryHubState;
import dev.drover.core.Kind;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.status.rules.InputDigestHistory;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Tests the digests in a TeamPropagation's status, which an account that may list only some kinds must reproduce. */
class TeamInputDigestsTest {
    private static final String POLICY = "TeamPropagation.drover.dev/shop/app";
    private static final String SECRET = "Secret/shop/db";
    private static final String PODS = "spec: {template: {spec: {containers: [{envFrom: [%s]}]}}}";
    private static final List<String> SPECS = List.of(
            "{}",
            "{objects: [{kinds: [Deployment, Gadget]}], dependencies: true}",
            "{objects: [{kinds: [Deployment, Gadget, Role]}], restartOnChange: true}",
            "{objects: [{kinds: [Gadget]}, {names: [db]}], dependencies: true, restartOnChange: true}");

    /** One object of each kind that an account may be unable to list. */
    private static final Map<String, String> OBJECTS = new TreeMap<>(Map.of(
            "Namespace//shop",
            "{}",
            "EdgeCluster.drover.dev//a",
            "metadata: {labels: {region: eu}}",
            "EdgeGrant.drover.dev//shop",
            "spec: {namespaces: [shop], clusters: {matchLabels: {region: eu}}}",
            "ConfigMap/shop/settings",
            "{}",
            "Role.rbac.authorization.k8s.io/shop/reader",
            "{}",
            SECRET,
            "{metadata: {uid: u, resourceVersion: '1'}, data: {password: YQ==}}",
            "Deployment.apps/shop/web",
            PODS.formatted("{secretRef: {name: db}}"),
            "Gadget.example.com/shop/lamp",
            PODS.formatted("{configMapRef: {name: settings}}")));

    private static InMemoryHubState hubWith(String spec, Collection<String> ids) {
        InMemoryHubState state = new InMemoryHubState(new DroverDialect());
        state.put(POLICY, "spec: " + spec);
        state.put("TeamPropagation.drover.dev/shop/other", "spec: {objects: [{kinds: [Secret, Role]}]}");
        ids.forEach(id -> state.put(id, OBJECTS.get(id)));
        return state;
    }

    private static Map<String, String> digests(InMemoryHubState state) {
        return new PolicyInputDigester(state.hub, state.wiring.placements)
                .digests(
                        state.hub.policies().get(Fixtures.key(POLICY)),
                        state.hub.keys().toList());
    }

    @Property(seed = "1", tries = 200)
    void whateverKindsAnAccountMayListItComputesDroversDigestsOfThose(
            @ForAll @IntRange(max = 3) int spec, @ForAll @IntRange(max = 255) int mask) {
        List<String> all = List.copyOf(OBJECTS.keySet());
        List<String> visible =
                all.stream().filter(id -> (mask >> all.indexOf(id) & 1) == 1).toList();
        Set<Kind> kinds = Stream.concat(visible.stream(), Stream.of(POLICY))
                .map(id -> Fixtures.key(id).kind())
                .collect(Collectors.toSet());
        InputDigestHistory history = new InputDigestHistory();
        history.add(
                PolicyInputDigester.namesComputableFrom(Fixtures.key(POLICY), kinds),
                digests(hubWith(SPECS.get(spec), visible)));

        assertThat(history.outdatedKinds(digests(hubWith(SPECS.get(spec), all))))
                .isEmpty();
    }

    @Test
    void aDependencyCountsUnderItsOwnKindAndTheWorkloads() {
        InMemoryHubState state = hubWith(SPECS.get(1), OBJECTS.keySet());
        Map<String, String> before = digests(state);
        state.put("ConfigMap/shop/settings", "metadata: {resourceVersion: '2'}\ndata: {a: b}");

        assertThat(digests(state).entrySet())
                .filteredOn(entry -> !entry.getValue().equals(before.get(entry.getKey())))
                .extracting(Map.Entry::getKey)
                .containsExactly("ConfigMap/Gadget.example.com");
    }

    @Test
    void anEditOfANeighbourThatSelectsTheSameObjectCounts() {
        InMemoryHubState state = hubWith("{}", OBJECTS.keySet());
        String before = digests(state).get("Secret");
        state.put("TeamPropagation.drover.dev/shop/other", "spec: {objects: [{kinds: [Secret]}], suspend: true}");

        assertThat(digests(state).get("Secret")).isNotNull().isNotEqualTo(before);
    }

    @Test
    void nothingCountsThatIsOutsideTheNamespaceAndItsGrant() {
        InMemoryHubState state = hubWith("{}", OBJECTS.keySet());
        Map<String, String> before = digests(state);
        state.put("ConfigMap/till/settings", "{}");
        state.put("TeamPropagation.drover.dev/till/app", "spec: {}");
        state.put("Propagation.drover.dev//all", "spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}]}");
        state.put("EdgeCluster.drover.dev//b", "metadata: {labels: {region: us}}");
        assertThat(digests(state)).isEqualTo(before);

        state.put("EdgeGrant.drover.dev//wide", "spec: {namespaces: [shop], clusters: {}}");
        assertThat(digests(state)).isNotEqualTo(before);
    }
}
