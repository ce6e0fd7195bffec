package dev.drover.placement;

import static dev.drover.Fixtures.CONFIG_MAP;
import static dev.drover.Fixtures.PROPAGATION;
import static dev.drover.Fixtures.hubObject;
import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.resource;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.Fixtures;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.edge.watch.ObservedCopyMapper;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PlacementRules;
import dev.drover.spi.DialectSet;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CacheSyncState;
import dev.drover.state.ChangeEvent;
import dev.drover.state.CopyIndex;
import dev.drover.state.HubCache;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementIndexTest {
    private static final ObjectKey SETTINGS = key("ConfigMap/shop/settings");
    private static final ObjectKey WIDGET = key("Widget.example.com/shop/w");

    private final HubCache hub = new HubCache("hub-1", DialectSet.builtIn());
    private final CopyIndex copies = new CopyIndex();
    private final PlacementIndex placements = new PlacementIndex(hub, copies);

    PlacementIndexTest() {
        hub.setDiscovery(Fixtures.catalog(resource(CONFIG_MAP, true)));
        List.of(CONFIG_MAP, PROPAGATION, Kind.TEAM_PROPAGATION, Kind.EDGE_GRANT, Kind.EDGE, Kind.CRD)
                .forEach(kind -> hub.setListing(kind, CacheSyncState.COMPLETE));
        hub.put(hubObject(SETTINGS.id(), "{}"));
        hub.put(hubObject(Kind.EDGE + "//a", "{}"));
    }

    private Policy policy(String name, String onConflict) {
        return policyWith(name, "onConflict: " + onConflict);
    }

    private Policy policyWith(String name, String field) {
        hub.put(hubObject(PROPAGATION + "//" + name, "spec: {objects: [{namespaces: [shop]}], " + field + "}"));
        return hub.policies().get(key(PROPAGATION + "//" + name));
    }

    private PlacementVerdict verdict(ObjectKey object, boolean wasCustom) {
        return placements.verdict(new CopyKey("a", object), object, wasCustom);
    }

    @Test
    void overlappingPoliciesMakeOneCopyWithTheOptionsThatDestroyLess() {
        placements.commit(policy("bold", "Adopt"), new PlacementDecision.Chosen(Set.of("a", "b")));
        assertThat(((PlacementVerdict.Wanted) verdict(SETTINGS, false))
                        .options()
                        .adopts())
                .isTrue();
        placements.commit(policy("careful", "Refuse"), new PlacementDecision.Chosen(Set.of("a")));
        PlacementVerdict.Wanted wanted = (PlacementVerdict.Wanted) verdict(SETTINGS, false);
        assertThat(wanted.requests()).hasSize(2);
        assertThat(wanted.options().adopts()).isFalse();
        assertThat(placements.targets(SETTINGS)).map(CopyKey::edge).containsExactly("a", "b");
    }

    @Test
    void aChoiceThatIsCommittedDuringAComputationCountsOnlyForTheNext() {
        Policy policy = policy("plain", "Refuse");
        MatchingPolicies matches = placements.policyMatches().of(SETTINGS);
        var decisions = placements.stableDecisions();
        assertThat(PlacementRules.targets(SETTINGS, matches, decisions)).isEmpty();

        placements.commit(policy, new PlacementDecision.Chosen(Set.of("a")));

        assertThat(PlacementRules.isCertain(matches, decisions)).isFalse();
        assertThat(PlacementRules.isCertain(matches, placements.stableDecisions()))
                .isTrue();
    }

    @Test
    void aPolicyThatHasNotChosenYetAlreadyForbidsAdoption() {
        placements.commit(policy("bold", "Adopt"), new PlacementDecision.Chosen(Set.of("a")));
        policy("careful", "Refuse");
        assertThat(((PlacementVerdict.Wanted) verdict(SETTINGS, false))
                        .options()
                        .adopts())
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "overrides: [{merge: {data: {a: b}}}]",
                "onRemoval: Orphan",
                "suspend: true",
                "edgeOwned: [/data]"
            })
    void aCopyWaitsForTheChoiceOfAPolicyThatWouldChangeIt(String field) {
        placements.commit(policy("plain", "Refuse"), new PlacementDecision.Chosen(Set.of("a")));
        PlacementVerdict alone = verdict(SETTINGS, false);
        Policy other = policyWith("other", field);
        assertThat(verdict(SETTINGS, false)).isEqualTo(PlacementVerdict.Unknown.PENDING);
        placements.commit(other, new PlacementDecision.Chosen(Set.of("b")));
        assertThat(verdict(SETTINGS, false)).isEqualTo(alone).isInstanceOf(PlacementVerdict.Wanted.class);
    }

    @Test
    void aPolicyThatCannotBeEvaluatedStopsOnlyTheCopiesThatItOverrides() {
        placements.commit(policy("plain", "Refuse"), new PlacementDecision.Chosen(Set.of("a")));
        String override = "onRemoval: Orphan, overrides: [{objects: {names: [%s]}, merge: {data: {a: b}}}]";
        placements.commit(policyWith("broken", override.formatted("other")), new PlacementDecision.Failed("malformed"));
        assertThat(verdict(SETTINGS, false)).isInstanceOf(PlacementVerdict.Wanted.class);
        placements.commit(
                policyWith("broken", override.formatted("settings")), new PlacementDecision.Failed("malformed"));
        assertThat(((PlacementVerdict.Unknown) verdict(SETTINGS, false))
                        .problem()
                        .message())
                .contains("Propagation broken");
    }

    @Test
    void theCopiesOfAnEditedPolicyAreUnknownUntilItHasChosenAgain() {
        placements.commit(policy("p", "Refuse"), new PlacementDecision.Chosen(Set.of("b")));
        assertThat(verdict(SETTINGS, false)).isEqualTo(new PlacementVerdict.Unwanted());
        policy("p", "Adopt");
        assertThat(verdict(SETTINGS, false)).isEqualTo(PlacementVerdict.Unknown.PENDING);
    }

    @Test
    void aPolicyThatCannotBeEvaluatedKeepsItsCopiesAndSaysSo() {
        placements.commit(policy("p", "Refuse"), new PlacementDecision.Failed("malformed"));
        assertThat(((PlacementVerdict.Unknown) verdict(SETTINGS, false))
                        .problem()
                        .message())
                .contains("Propagation p");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ConfigMap",
                "Propagation.drover.dev",
                "TeamPropagation.drover.dev",
                "EdgeGrant.drover.dev",
                "EdgeCluster.drover.dev"
            })
    void nothingIsUnwantedOnAListingThatIsNotComplete(String kind) {
        hub.remove(SETTINGS);
        assertThat(verdict(SETTINGS, false)).isEqualTo(new PlacementVerdict.Unwanted());
        hub.setListing(Kind.parse(kind), CacheSyncState.PENDING);
        assertThat(verdict(SETTINGS, false)).isEqualTo(PlacementVerdict.Unknown.PENDING);
        hub.setListing(Kind.parse(kind), CacheSyncState.failed(ProblemReason.HELD, "it is forbidden"));
        assertThat(((PlacementVerdict.Unknown) verdict(SETTINGS, false))
                        .problem()
                        .message())
                .contains("it is forbidden");
    }

    @Test
    void aKindIsGoneOnlyWhenItsCrdIs() {
        HubObject crd =
                hubObject(Kind.CRD + "//widgets.example.com", "spec: {group: example.com, names: {kind: Widget}}");
        hub.put(crd);
        assertThat(verdict(WIDGET, true)).isInstanceOf(PlacementVerdict.Unknown.class);
        hub.remove(crd.key());
        assertThat(verdict(WIDGET, true)).isEqualTo(new PlacementVerdict.Unwanted());
        assertThat(verdict(WIDGET, false)).as("an aggregated API's kind").isInstanceOf(PlacementVerdict.Unknown.class);
    }

    @Test
    void aChangeOfStatusIsNoEdit() {
        String managed =
                "metadata: {resourceVersion: '%s', managedFields: [{manager: drover, time: '%<s'}]}\nstatus: {n: %<s}";
        hub.put(hubObject(SETTINGS.id(), managed.formatted(1)));
        assertThat(hub.put(hubObject(SETTINGS.id(), managed.formatted(2)))).contains(ChangeEvent.Type.STATUS);
        assertThat(hub.put(hubObject(SETTINGS.id(), managed.formatted(2)))).isEmpty();
        assertThat(hub.put(hubObject(SETTINGS.id(), managed.formatted(3) + "\ndata: {a: b}")))
                .contains(ChangeEvent.Type.CHANGED);
    }

    private void chooseFor(String name, String spec, PlacementDecision decision) {
        hub.put(hubObject(PROPAGATION + "//" + name, "spec: " + spec));
        placements.commit(hub.policies().get(key(PROPAGATION + "//" + name)), decision);
    }

    private void serveDeployments() {
        hub.setDiscovery(Fixtures.catalog(resource(CONFIG_MAP, true), resource(Fixtures.DEPLOYMENT, true)));
        hub.setListing(Fixtures.DEPLOYMENT, CacheSyncState.COMPLETE);
    }

    @Test
    void aDependencyIsNotUnwantedWhileWhatMayNeedItIsNotFullyListed() {
        serveDeployments();
        String spec = "{objects: [{kinds: [Deployment]}], dependencies: true}";
        chooseFor("p", spec, new PlacementDecision.Chosen(Set.of("a")));
        assertThat(verdict(SETTINGS, false)).isEqualTo(new PlacementVerdict.Unwanted());
        hub.setListing(Fixtures.DEPLOYMENT, CacheSyncState.failed(ProblemReason.HELD, "it is forbidden"));
        assertThat(((PlacementVerdict.Unknown) verdict(SETTINGS, false))
                        .problem()
                        .message())
                .contains("it is forbidden");
        chooseFor("p", spec, new PlacementDecision.Chosen(Set.of("b")));
        assertThat(verdict(SETTINGS, false)).isEqualTo(new PlacementVerdict.Unwanted());
    }

    @Test
    void anExceptedObjectIsNotSentAsADependencyEither() {
        serveDeployments();
        hub.put(hubObject(
                "Deployment.apps/shop/web",
                "spec: {template: {spec: {containers: [{name: m}], volumes: [{configMap: {name: settings}}]}}}"));
        String spec = "{objects: [{kinds: [Deployment]}], dependencies: true, except: [{names: [%s]}]}";
        chooseFor("p", spec.formatted("other"), new PlacementDecision.Chosen(Set.of("a")));
        assertThat(verdict(SETTINGS, false)).isInstanceOf(PlacementVerdict.Wanted.class);
        chooseFor("p", spec.formatted("settings"), new PlacementDecision.Chosen(Set.of("a")));
        assertThat(verdict(SETTINGS, false)).isEqualTo(new PlacementVerdict.Unwanted());
    }

    @Test
    void unknownFieldsAreLeftOutOnlyIfEveryPolicyAllowsIt() {
        placements.commit(policyWith("lenient", "unknownFields: Warn"), new PlacementDecision.Chosen(Set.of("a")));
        assertThat(((PlacementVerdict.Wanted) verdict(SETTINGS, false))
                        .options()
                        .omitsUnknownFields())
                .isTrue();
        placements.commit(policyWith("strict", "unknownFields: Reject"), new PlacementDecision.Chosen(Set.of("a")));
        assertThat(((PlacementVerdict.Wanted) verdict(SETTINGS, false))
                        .options()
                        .omitsUnknownFields())
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"HorizontalPodAutoscaler.autoscaling", "ScaledObject.keda.sh"})
    void replicasAreLeftToTheEdgesThatGetTheWorkloadsAutoscaler(String kind) {
        ObjectKey web = key("Deployment.apps/shop/web");
        hub.setDiscovery(Fixtures.catalog(resource(web.kind(), true), resource(Kind.parse(kind), true)));
        List.of(web.kind(), Kind.parse(kind)).forEach(each -> hub.setListing(each, CacheSyncState.COMPLETE));
        hub.put(hubObject(web.id(), "spec: {replicas: 1}"));
        hub.put(hubObject(kind + "/shop/scaler", "spec: {scaleTargetRef: {name: web}}"));
        chooseFor("workload", "{objects: [{names: [web]}]}", new PlacementDecision.Chosen(Set.of("a")));

        chooseFor("scaler", "{objects: [{names: [scaler]}]}", new PlacementDecision.Chosen(Set.of("b")));
        assertThat(((PlacementVerdict.Wanted) verdict(web, false)).options().edgeOwned())
                .isEmpty();
        chooseFor("scaler", "{objects: [{names: [scaler]}]}", new PlacementDecision.Chosen(Set.of("a")));
        assertThat(((PlacementVerdict.Wanted) verdict(web, false)).options().edgeOwned())
                .containsExactly("/spec/replicas");
        hub.put(hubObject(kind + "/shop/scaler", "spec: {scaleTargetRef: {name: other}}"));
        assertThat(((PlacementVerdict.Wanted) verdict(web, false)).options().edgeOwned())
                .isEmpty();
    }

    @Test
    void replicasStayTheEdgesUntilAnAutoscalerThatWasDeletedBeforeTheStartIsWithdrawn() {
        CopyKey web = new CopyKey("a", key("Deployment.apps/shop/web"));
        CopyKey scaler = new CopyKey("a", key("HorizontalPodAutoscaler.autoscaling/shop/scaler"));
        hub.setDiscovery(Fixtures.catalog(resource(web.object().kind(), true)));
        hub.put(hubObject(web.object().id(), "spec: {replicas: 1}"));
        chooseFor("workload", "{objects: [{names: [web]}]}", new PlacementDecision.Chosen(Set.of("a")));
        copies.track(web);
        JsonNode onEdge = Fixtures.object(scaler.object().id(), "spec: {scaleTargetRef: {name: web}}");
        copies.recordObserved(scaler, ObservedCopyMapper.of(scaler.object(), onEdge, new ValueInterner()));
        assertThat(((PlacementVerdict.Wanted) verdict(web.object(), false))
                        .options()
                        .edgeOwned())
                .containsExactly("/spec/replicas");

        copies.recordGone(scaler);
        assertThat(placements.autoscaledReplicas().afterWithdrawal(scaler)).containsExactly(web);
        assertThat(((PlacementVerdict.Wanted) verdict(web.object(), false))
                        .options()
                        .edgeOwned())
                .isEmpty();
    }

    @Test
    void anObjectWithoutItsNamespaceIsUnwantedOnlyOnceTheNamespacesAreListed() {
        chooseFor("p", "{objects: [{namespaces: [shop]}]}", new PlacementDecision.Chosen(Set.of("a")));
        assertThat(verdict(SETTINGS, false)).isInstanceOf(PlacementVerdict.Wanted.class);
        hub.setListing(Kind.NAMESPACE, CacheSyncState.COMPLETE);
        assertThat(verdict(SETTINGS, false)).isInstanceOf(PlacementVerdict.Unwanted.class);
    }

    @Test
    void aCrdIsNeededForAsLongAsAnObjectOfItIsSelected() {
        HubObject crd =
                hubObject(Kind.CRD + "//widgets.example.com", "spec: {group: example.com, names: {kind: Widget}}");
        hub.setDiscovery(Fixtures.catalog(resource(Kind.CRD, false), resource(WIDGET.kind(), true)));
        hub.setListing(WIDGET.kind(), CacheSyncState.COMPLETE);
        hub.put(crd);
        chooseFor(
                "p",
                "{objects: [{namespaces: [shop]}], dependencies: true}",
                new PlacementDecision.Chosen(Set.of("a")));
        assertThat(placements.targets(crd.key())).isEmpty();
        hub.put(hubObject(WIDGET.id(), "{}"));
        assertThat(placements.policyMatches().unplacedDependencies()).containsExactly(crd.key());
        assertThat(verdict(crd.key(), false)).isInstanceOf(PlacementVerdict.Wanted.class);
        placements.policyMatches().markPlaced(crd.key());
        assertThat(placements.policyMatches().unplacedDependencies()).isEmpty();
        hub.remove(WIDGET);
        assertThat(placements.policyMatches().unplacedDependencies()).containsExactly(crd.key());
        assertThat(verdict(crd.key(), false)).isEqualTo(new PlacementVerdict.Unwanted());
    }

    @Test
    void replicasAreDividedOverTheEdgesOfAllPoliciesUnlessOneDuplicates() {
        serveDeployments();
        ObjectKey web = key("Deployment.apps/shop/web");
        hub.put(hubObject(web.id(), "spec: {replicas: 6}"));
        String spec = "{objects: [{names: [web]}]}";
        chooseFor("one", spec, new PlacementDecision.Chosen(Set.of("a"), Map.of("a", 2)));
        policyWith("two", "replicas: Divide");
        assertThat(verdict(web, false)).isEqualTo(PlacementVerdict.Unknown.PENDING);
        chooseFor("two", spec, new PlacementDecision.Chosen(Set.of("b"), Map.of("b", 1)));
        assertThat(((PlacementVerdict.Wanted) verdict(web, false)).share()).hasValue(4);
        chooseFor("two", spec, new PlacementDecision.Chosen(Set.of("b")));
        assertThat(((PlacementVerdict.Wanted) verdict(web, false)).share()).isEmpty();
    }

    @Test
    void fieldsThatAreLeftToTheEdgeAreUnited() {
        placements.commit(policyWith("one", "edgeOwned: [/data/a]"), new PlacementDecision.Chosen(Set.of("a")));
        placements.commit(
                policyWith("two", "edgeOwned: [/data/b, /data/a]"), new PlacementDecision.Chosen(Set.of("a")));
        assertThat(((PlacementVerdict.Wanted) verdict(SETTINGS, false))
                        .options()
                        .edgeOwned())
                .containsExactly("/data/a", "/data/b");
    }
}
