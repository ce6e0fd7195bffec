package dev.drover.routes.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.hub.HubEventHandler;
import dev.drover.routes.support.KubeStellarRouteTestBase;
import dev.drover.routes.support.MemoryHub;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks which copies a KubeStellar BindingPolicy sends, how they are rendered, and what its Binding lists. */
class BindingPolicyRoutesTest extends KubeStellarRouteTestBase {
    private static final String CLUSTER = "ManagedCluster.cluster.open-cluster-management.io//";
    private static final String TRANSFORM = "CustomTransform.control.kubestellar.io//";
    private static final String CONFIG_MAPS = "{resources: [configmaps]}";
    private static final String BROKEN = "{matchExpressions: [{key: app, operator: in, values: [shop]}]}";

    private void template(String id, String text) {
        hub.put(
                id,
                "{metadata: {annotations: {control.kubestellar.io/expand-templates: 'true'}}, data: {colour: '%s'}}"
                        .formatted(text));
    }

    @Test
    void aManagedClustersLabelsOutrankItsEdgesAndOneWithoutAnEdgeIsNamed() {
        hub.put(SETTINGS, "data: {colour: red}");
        bind(ONLY_A, CONFIG_MAPS);
        expectOn(SETTINGS, "a");

        hub.put(CLUSTER + "a", "metadata: {labels: {name: other}}");
        hub.put(CLUSTER + "b", "metadata: {labels: {name: a}}");
        hub.put(CLUSTER + "c", "metadata: {labels: {name: a}}");
        expectOn(SETTINGS, "b");
        expect(BINDING, "/spec/destinations", "[{clusterId: b}]");
        expectError(BINDING_POLICY, "without an EdgeCluster", "for c");

        hub.delete(CLUSTER + "c");
        expectNo(BINDING_POLICY, "/status/errors");
        expectCondition(BINDING_POLICY, "Synced", "True", "Applied");
    }

    @Test
    void theBindingFollowsItsObjectsUndoesEditsAndGoesWithItsPolicy() {
        String handWritten = "Binding.control.kubestellar.io//by-hand";
        hub.put(handWritten, "spec: {destinations: [{clusterId: b}]}");
        hub.put(SETTINGS, "data: {colour: red}");
        bind(ONLY_A, "{resources: [configmaps], createOnly: true}");
        String entries = "[{group: '', version: v1, resource: configmaps, namespace: shop, name: settings,"
                + " createOnly: true, resourceVersion: %s}]";
        expect(BINDING, "/spec/workload/namespaceScope", entries.formatted(version(SETTINGS)));

        hub.put(SETTINGS, "data: {colour: blue}");
        expect(BINDING, "/spec/workload/namespaceScope", entries.formatted(version(SETTINGS)));
        hub.delete(SETTINGS);
        expect(BINDING, "/spec", "{destinations: [{clusterId: a}], workload: {}}");
        hub.put(BINDING, "spec: {destinations: [{clusterId: b}], workload: {clusterScope: [{name: x}]}}");
        expect(BINDING, "/spec", "{destinations: [{clusterId: a}], workload: {}}");

        hub.delete(BINDING_POLICY);
        expectNo(BINDING, "");
        assertThat(hub.amended).doesNotContain(handWritten);
    }

    @Test
    void theBindingIsThereBeforeItsPolicyHasChosen() {
        hub.refusesWrites = true;
        bind(ONLY_A, CONFIG_MAPS);
        expect(BINDING, "/spec", "{workload: {}}");

        hub.refusesWrites = false;
        expect(BINDING, "/spec/destinations", "[{clusterId: a}]");
    }

    private JsonNode version(String id) {
        return hub.get(id).at("/metadata/resourceVersion");
    }

    @Test
    void aBindingThatTheHubRefusesIsReportedAndDelaysNoCopy() {
        hub.refusedKinds.add("Binding");
        hub.put(SETTINGS, "data: {colour: red}");
        bind(ALL, CONFIG_MAPS);
        expectOn(SETTINGS, "a", "b");
        expectError(BINDING_POLICY, "Binding shop", "forbidden");

        hub.refusedKinds.clear();
        expect(BINDING, "/spec/destinations", "[{clusterId: a}, {clusterId: b}]");
        expectNo(BINDING_POLICY, "/status/errors");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInvalidSelectorKeepsItsOwnCopiesAndHoldsUpNoOtherPolicys(boolean isOfClusters) {
        String theirs = "ConfigMap/shop/theirs";
        hub.put(TRANSFORM + "plain", "spec: {apiGroup: '', resource: configmaps, remove: [$.data.extra]}");
        hub.put(SETTINGS, "data: {colour: red}");
        bind(ALL, "{objectNames: [settings]}");
        expectOn(SETTINGS, "a", "b");

        String clause = "{objectSelectors: [%s], createOnly: true, wantSingletonReportedState: true}";
        bind(isOfClusters ? BROKEN : ALL, clause.formatted(isOfClusters ? ALL : BROKEN));
        expectError(BINDING_POLICY, "Selectors[0] is invalid", "'in' is no operator");
        expectCondition(BINDING_POLICY, "Synced", "False", "Invalid");

        hub.put(theirs, "data: {colour: red}");
        hub.put(WEB, "spec: {replicas: 2}");
        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [{names: [theirs, web]}]}");
        expectOn(theirs, "a", "b");
        hub.put(theirs, "data: {colour: blue}");
        eventually(() ->
                assertThat(edges.get("b", theirs).at("/data/colour").asText()).isEqualTo("blue"));
        report("a", 2);
        report("b", 2);
        expect(WEB, "/status/readyReplicas", "2");

        // An object deleted from the hub is certainly unwanted. Its withdrawal shows that the grace period is over.
        hub.delete(theirs);
        expectOn(theirs);
        expectOn(SETTINGS, "a", "b");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInvalidSelectorDoesNotLiftCreateOnlyFromACopyThatAnotherPolicyWrote(boolean isOfClusters) {
        String other = "ConfigMap/shop/other";
        deliverSettings();
        bind(ALL, "{objectNames: [settings], createOnly: true}");
        expect(BINDING, "/spec/workload/namespaceScope/0/name", "settings");
        String clause = "{objectSelectors: [%s], createOnly: true}";
        bind(isOfClusters ? BROKEN : ALL, clause.formatted(isOfClusters ? ALL : BROKEN));
        expectCondition(BINDING, "Synced", "False", "Invalid");

        for (String colour : List.of("green", "blue")) {
            hub.put(SETTINGS, "data: {colour: %s}".formatted(colour));
            hub.put(other, "data: {colour: %s}".formatted(colour));
            eventually(() -> assertThat(edges.get("b", other).at("/data/colour").asText())
                    .isEqualTo(colour));
        }
        expect(
                BINDING,
                "/spec/workload/namespaceScope/0/resourceVersion",
                version(SETTINGS).toString());
        assertThat(hub.get(BINDING).findValuesAsText("resource")).hasSize(1);
        assertThat(edges.writes).noneMatch(write -> write.startsWith("Update ConfigMap shop/settings"));
    }

    @Test
    void createOnlyHoldsOnlyOnTheEdgesOfThePolicyThatSetsIt() {
        hub.put(SETTINGS, "data: {colour: red}");
        bind(ONLY_A, "{resources: [configmaps], createOnly: true}");
        bind("BindingPolicy.control.kubestellar.io//plain", ALL, CONFIG_MAPS);
        expectOn(SETTINGS, "a", "b");
        hub.put(SETTINGS, "data: {colour: blue}");
        expectColour("b", "blue");
        expectCondition(BINDING_POLICY, "Synced", "True", "Applied");
        expectColour("a", "red");
    }

    @Test
    void transformsThenTemplatesThenOverridesShapeOnlyTheCopiesThatTheDialectWants() {
        hub.put(TRANSFORM + "one", "spec: {apiGroup: '', resource: configmaps, remove: [$.data.gone, '$.data[0]']}");
        hub.put(SETTINGS, """
                metadata: {annotations: {control.kubestellar.io/expand-templates: 'true'}}
                data: {gone: '{{ .missing }}', name: '{{ .clusterName }}'}""");
        bind(ONLY_A, CONFIG_MAPS);
        hub.put(POLICY, """
                spec:
                  clusters: {selector: {}}
                  objects: [{names: [settings]}]
                  overrides: [{merge: {data: {last: '{{ .text }}'}}}]""");
        expectData("a", "{name: a, last: '{{ .text }}'}");
        expectData("b", "{gone: '{{ .missing }}', name: '{{ .clusterName }}', last: '{{ .text }}'}");
        expectError(TRANSFORM + "one", "spec.remove[1]");

        hub.put(TRANSFORM + "two", "spec: {apiGroup: '', resource: configmaps, remove: [$.data.name]}");
        expectData("a", "{last: '{{ .text }}'}");
        eventually(
                () -> assertThat(hub.status(TRANSFORM + "one").at("/warnings/0").asText())
                        .contains("one, two"));
        hub.delete(TRANSFORM + "two");
        expectData("a", "{name: a, last: '{{ .text }}'}");
        expectNo(TRANSFORM + "one", "/status/warnings");
    }

    private void expectData(String edge, String yaml) {
        eventually(() -> assertThat(edges.get(edge, SETTINGS).path("data")).isEqualTo(MemoryHub.yaml(yaml)));
    }

    @Test
    void aTemplateFailsOnlyWhereItsPropertyIsMissingAndRecoversWithIt() {
        template(SETTINGS, "{{ .name }}");
        bind(ALL, CONFIG_MAPS);
        expectColour("b", "b");

        hub.put("ConfigMap/customization-properties/a", "data: {paint: green}");
        template(SETTINGS, "{{ .paint }}");
        expectColour("a", "green");
        expectError(BINDING, "ConfigMap shop/settings on b", "paint");
        expectColour("b", "b");

        hub.put(CLUSTER + "b", "metadata: {annotations: {paint: '{{ .name }}'}}");
        expectColour("b", "{{ .name }}");
        expectNo(BINDING, "/status/errors");
        assertThat(edges.writes).noneMatch(write -> write.contains("customization-properties"));
    }

    @Test
    void nothingIsWithdrawnWhileAKindThatChoosesEdgesCannotBeListed() {
        hub.put(CLUSTER + "b", "metadata: {labels: {name: a}}");
        hub.put(SETTINGS, "data: {colour: red}");
        bind(ONLY_A, CONFIG_MAPS);
        expectOn(SETTINGS, "a", "b");

        HubEventHandler clusters = new HubEventHandler(
                wiring.hubCache, MemoryHub.key(CLUSTER + "b").kind());
        clusters.onFailure(new IllegalStateException("no answer"));
        hub.delete(SETTINGS);
        eventually(() -> assertThat(wiring.copies.stuck().map(Map.Entry::getValue))
                .anySatisfy(problem -> assertThat(problem.message()).contains("cannot list ManagedCluster")));
        expectOn(SETTINGS, "a", "b");

        clusters.onSynced(Set.of(MemoryHub.key(CLUSTER + "b")));
        expectOn(SETTINGS);
    }

    @Test
    void aPlacementSendsASingletonToTheFirstEdgeAndNamesWhatItIgnores() {
        String placement = "Placement.edge.kubestellar.io//old";
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(
                placement,
                "spec: {wantSingletonReportedState: true, numberOfClusters: 2, downsync: [" + CONFIG_MAPS + "]}");
        expect(placement, "/status/errors", "['spec.numberOfClusters is ignored, as it was by KubeStellar']");
        expectOn(SETTINGS, "a");

        hub.put("EdgeCluster.drover.dev//a", "spec: {drain: true}");
        expectOn(SETTINGS, "b");
        assertThat(hub.amended).noneMatch(id -> id.startsWith("Binding"));
    }
}
