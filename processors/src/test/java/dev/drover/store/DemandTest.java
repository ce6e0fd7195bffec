package dev.drover.store;

import static dev.drover.Fixtures.CONFIG_MAP;
import static dev.drover.Fixtures.PROPAGATION;
import static dev.drover.Fixtures.hubObject;
import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.resource;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.Fixtures;
import dev.drover.edge.Commons;
import dev.drover.edge.Digest;
import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.Dialects;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Reason;
import dev.drover.model.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemandTest {
    private static final ObjectKey SETTINGS = key("ConfigMap/shop/settings");
    private static final ObjectKey WIDGET = key("Widget.example.com/shop/w");

    private final HubStore hub = new HubStore("hub-1", Dialects.builtIn());
    private final Copies copies = new Copies();
    private final Demand demand = new Demand(hub, copies);

    DemandTest() {
        hub.setCatalog(Fixtures.catalog(resource(CONFIG_MAP, true)));
        List.of(CONFIG_MAP, PROPAGATION, Kind.EDGE, Kind.DEFINITION)
                .forEach(kind -> hub.setListing(kind, Listing.COMPLETE));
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

    private Verdict verdict(ObjectKey object, boolean wasCustom) {
        return demand.verdict(new CopyKey("a", object), object, wasCustom);
    }

    @Test
    void overlappingPoliciesMakeOneCopyOnTheTermsThatDestroyLess() {
        demand.commit(policy("bold", "Adopt"), new Choice.Chosen(Set.of("a", "b")));
        assertThat(((Verdict.Wanted) verdict(SETTINGS, false)).terms().adopts()).isTrue();
        demand.commit(policy("careful", "Refuse"), new Choice.Chosen(Set.of("a")));
        Verdict.Wanted wanted = (Verdict.Wanted) verdict(SETTINGS, false);
        assertThat(wanted.claims()).hasSize(2);
        assertThat(wanted.terms().adopts()).isFalse();
        assertThat(demand.targets(SETTINGS)).map(CopyKey::edge).containsExactly("a", "b");
    }

    @Test
    void aPolicyThatHasNotChosenYetAlreadyForbidsAdoption() {
        demand.commit(policy("bold", "Adopt"), new Choice.Chosen(Set.of("a")));
        policy("careful", "Refuse");
        assertThat(((Verdict.Wanted) verdict(SETTINGS, false)).terms().adopts()).isFalse();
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
        demand.commit(policy("plain", "Refuse"), new Choice.Chosen(Set.of("a")));
        Verdict alone = verdict(SETTINGS, false);
        Policy other = policyWith("other", field);
        assertThat(verdict(SETTINGS, false)).isEqualTo(Verdict.Unknown.FOR_NOW);
        demand.commit(other, new Choice.Chosen(Set.of("b")));
        assertThat(verdict(SETTINGS, false)).isEqualTo(alone).isInstanceOf(Verdict.Wanted.class);
    }

    @Test
    void aPolicyThatCannotBeEvaluatedStopsOnlyTheCopiesThatItOverrides() {
        demand.commit(policy("plain", "Refuse"), new Choice.Chosen(Set.of("a")));
        String override = "onRemoval: Orphan, overrides: [{objects: {names: [%s]}, merge: {data: {a: b}}}]";
        demand.commit(policyWith("broken", override.formatted("other")), new Choice.Failed("malformed"));
        assertThat(verdict(SETTINGS, false)).isInstanceOf(Verdict.Wanted.class);
        demand.commit(policyWith("broken", override.formatted("settings")), new Choice.Failed("malformed"));
        assertThat(((Verdict.Unknown) verdict(SETTINGS, false)).problem().message())
                .contains("Propagation broken");
    }

    @Test
    void anEditedPolicyIsDoubtUntilItHasChosenAgain() {
        demand.commit(policy("p", "Refuse"), new Choice.Chosen(Set.of("b")));
        assertThat(verdict(SETTINGS, false)).isEqualTo(new Verdict.Unwanted());
        policy("p", "Adopt");
        assertThat(verdict(SETTINGS, false)).isEqualTo(Verdict.Unknown.FOR_NOW);
    }

    @Test
    void aPolicyThatCannotBeEvaluatedKeepsItsCopiesAndSaysSo() {
        demand.commit(policy("p", "Refuse"), new Choice.Failed("malformed"));
        assertThat(((Verdict.Unknown) verdict(SETTINGS, false)).problem().message())
                .contains("Propagation p");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ConfigMap", "Propagation.drover.dev", "EdgeCluster.drover.dev"})
    void nothingIsUnwantedOnAListingThatIsNotComplete(String kind) {
        hub.remove(SETTINGS);
        assertThat(verdict(SETTINGS, false)).isEqualTo(new Verdict.Unwanted());
        hub.setListing(Kind.parse(kind), Listing.PENDING);
        assertThat(verdict(SETTINGS, false)).isEqualTo(Verdict.Unknown.FOR_NOW);
        hub.setListing(Kind.parse(kind), Listing.failed(Reason.HELD, "it is forbidden"));
        assertThat(((Verdict.Unknown) verdict(SETTINGS, false)).problem().message())
                .contains("it is forbidden");
    }

    @Test
    void aKindIsGoneOnlyWhenItsCrdIs() {
        HubObject crd = hubObject(
                Kind.DEFINITION + "//widgets.example.com", "spec: {group: example.com, names: {kind: Widget}}");
        hub.put(crd);
        assertThat(verdict(WIDGET, true)).isInstanceOf(Verdict.Unknown.class);
        hub.remove(crd.key());
        assertThat(verdict(WIDGET, true)).isEqualTo(new Verdict.Unwanted());
        assertThat(verdict(WIDGET, false)).as("an aggregated API's kind").isInstanceOf(Verdict.Unknown.class);
    }

    @Test
    void aChangeOfStatusIsNoEdit() {
        String managed =
                "metadata: {resourceVersion: '%s', managedFields: [{manager: drover, time: '%<s'}]}\nstatus: {n: %<s}";
        hub.put(hubObject(SETTINGS.id(), managed.formatted(1)));
        assertThat(hub.put(hubObject(SETTINGS.id(), managed.formatted(2)))).contains(Event.Type.STATUS);
        assertThat(hub.put(hubObject(SETTINGS.id(), managed.formatted(2)))).isEmpty();
        assertThat(hub.put(hubObject(SETTINGS.id(), managed.formatted(3) + "\ndata: {a: b}")))
                .contains(Event.Type.CHANGED);
    }

    private void chooseFor(String name, String spec, Choice choice) {
        hub.put(hubObject(PROPAGATION + "//" + name, "spec: " + spec));
        demand.commit(hub.policies().get(key(PROPAGATION + "//" + name)), choice);
    }

    private void serveDeployments() {
        hub.setCatalog(Fixtures.catalog(resource(CONFIG_MAP, true), resource(Fixtures.DEPLOYMENT, true)));
        hub.setListing(Fixtures.DEPLOYMENT, Listing.COMPLETE);
    }

    @Test
    void aDependencyIsNotUnwantedWhileWhatMayNeedItIsNotFullyListed() {
        serveDeployments();
        String spec = "{objects: [{kinds: [Deployment]}], dependencies: true}";
        chooseFor("p", spec, new Choice.Chosen(Set.of("a")));
        assertThat(verdict(SETTINGS, false)).isEqualTo(new Verdict.Unwanted());
        hub.setListing(Fixtures.DEPLOYMENT, Listing.failed(Reason.HELD, "it is forbidden"));
        assertThat(((Verdict.Unknown) verdict(SETTINGS, false)).problem().message())
                .contains("it is forbidden");
        chooseFor("p", spec, new Choice.Chosen(Set.of("b")));
        assertThat(verdict(SETTINGS, false)).isEqualTo(new Verdict.Unwanted());
    }

    @Test
    void anExceptedObjectIsNotSentAsADependencyEither() {
        serveDeployments();
        hub.put(hubObject(
                "Deployment.apps/shop/web",
                "spec: {template: {spec: {containers: [{name: m}], volumes: [{configMap: {name: settings}}]}}}"));
        String spec = "{objects: [{kinds: [Deployment]}], dependencies: true, except: [{names: [%s]}]}";
        chooseFor("p", spec.formatted("other"), new Choice.Chosen(Set.of("a")));
        assertThat(verdict(SETTINGS, false)).isInstanceOf(Verdict.Wanted.class);
        chooseFor("p", spec.formatted("settings"), new Choice.Chosen(Set.of("a")));
        assertThat(verdict(SETTINGS, false)).isEqualTo(new Verdict.Unwanted());
    }

    @Test
    void unknownFieldsAreLeftOutOnlyIfEveryPolicyAllowsIt() {
        demand.commit(policyWith("lenient", "unknownFields: Warn"), new Choice.Chosen(Set.of("a")));
        assertThat(((Verdict.Wanted) verdict(SETTINGS, false)).terms().omitsUnknownFields())
                .isTrue();
        demand.commit(policyWith("strict", "unknownFields: Reject"), new Choice.Chosen(Set.of("a")));
        assertThat(((Verdict.Wanted) verdict(SETTINGS, false)).terms().omitsUnknownFields())
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"HorizontalPodAutoscaler.autoscaling", "ScaledObject.keda.sh"})
    void replicasAreLeftToTheEdgesThatGetTheWorkloadsAutoscaler(String kind) {
        ObjectKey web = key("Deployment.apps/shop/web");
        hub.setCatalog(Fixtures.catalog(resource(web.kind(), true), resource(Kind.parse(kind), true)));
        List.of(web.kind(), Kind.parse(kind)).forEach(each -> hub.setListing(each, Listing.COMPLETE));
        hub.put(hubObject(web.id(), "spec: {replicas: 1}"));
        hub.put(hubObject(kind + "/shop/scaler", "spec: {scaleTargetRef: {name: web}}"));
        chooseFor("workload", "{objects: [{names: [web]}]}", new Choice.Chosen(Set.of("a")));

        chooseFor("scaler", "{objects: [{names: [scaler]}]}", new Choice.Chosen(Set.of("b")));
        assertThat(((Verdict.Wanted) verdict(web, false)).terms().edgeOwned()).isEmpty();
        chooseFor("scaler", "{objects: [{names: [scaler]}]}", new Choice.Chosen(Set.of("a")));
        assertThat(((Verdict.Wanted) verdict(web, false)).terms().edgeOwned()).containsExactly("/spec/replicas");
        hub.put(hubObject(kind + "/shop/scaler", "spec: {scaleTargetRef: {name: other}}"));
        assertThat(((Verdict.Wanted) verdict(web, false)).terms().edgeOwned()).isEmpty();
    }

    @Test
    void replicasStayTheEdgesUntilAnAutoscalerThatWasDeletedBeforeTheStartIsWithdrawn() {
        CopyKey web = new CopyKey("a", key("Deployment.apps/shop/web"));
        CopyKey scaler = new CopyKey("a", key("HorizontalPodAutoscaler.autoscaling/shop/scaler"));
        hub.setCatalog(Fixtures.catalog(resource(web.object().kind(), true)));
        hub.put(hubObject(web.object().id(), "spec: {replicas: 1}"));
        chooseFor("workload", "{objects: [{names: [web]}]}", new Choice.Chosen(Set.of("a")));
        copies.track(web);
        JsonNode onEdge = Fixtures.object(scaler.object().id(), "spec: {scaleTargetRef: {name: web}}");
        copies.saw(scaler, Digest.of(scaler.object(), onEdge, new Commons()));
        assertThat(((Verdict.Wanted) verdict(web.object(), false)).terms().edgeOwned())
                .containsExactly("/spec/replicas");

        copies.lost(scaler);
        assertThat(demand.autoscaledReplicas().afterWithdrawal(scaler)).containsExactly(web);
        assertThat(((Verdict.Wanted) verdict(web.object(), false)).terms().edgeOwned())
                .isEmpty();
    }

    @Test
    void anObjectWithoutItsNamespaceIsUnwantedOnlyOnceTheNamespacesAreListed() {
        chooseFor("p", "{objects: [{namespaces: [shop]}]}", new Choice.Chosen(Set.of("a")));
        assertThat(verdict(SETTINGS, false)).isInstanceOf(Verdict.Wanted.class);
        hub.setListing(Kind.NAMESPACE, Listing.COMPLETE);
        assertThat(verdict(SETTINGS, false)).isInstanceOf(Verdict.Unwanted.class);
    }

    @Test
    void aCrdIsNeededForAsLongAsAnObjectOfItIsSelected() {
        HubObject crd = hubObject(
                Kind.DEFINITION + "//widgets.example.com", "spec: {group: example.com, names: {kind: Widget}}");
        hub.setCatalog(Fixtures.catalog(resource(Kind.DEFINITION, false), resource(WIDGET.kind(), true)));
        hub.setListing(WIDGET.kind(), Listing.COMPLETE);
        hub.put(crd);
        chooseFor("p", "{objects: [{namespaces: [shop]}], dependencies: true}", new Choice.Chosen(Set.of("a")));
        assertThat(demand.targets(crd.key())).isEmpty();
        hub.put(hubObject(WIDGET.id(), "{}"));
        assertThat(demand.selections().takeMoved()).containsExactly(crd.key());
        assertThat(verdict(crd.key(), false)).isInstanceOf(Verdict.Wanted.class);
        hub.remove(WIDGET);
        assertThat(demand.selections().takeMoved()).containsExactly(crd.key());
        assertThat(verdict(crd.key(), false)).isEqualTo(new Verdict.Unwanted());
    }

    @Test
    void replicasAreDividedOverTheEdgesOfAllPoliciesUnlessOneDuplicates() {
        serveDeployments();
        ObjectKey web = key("Deployment.apps/shop/web");
        hub.put(hubObject(web.id(), "spec: {replicas: 6}"));
        String spec = "{objects: [{names: [web]}]}";
        chooseFor("one", spec, new Choice.Chosen(Set.of("a"), Map.of("a", 2)));
        policyWith("two", "replicas: Divide");
        assertThat(verdict(web, false)).isEqualTo(Verdict.Unknown.FOR_NOW);
        chooseFor("two", spec, new Choice.Chosen(Set.of("b"), Map.of("b", 1)));
        assertThat(((Verdict.Wanted) verdict(web, false)).share()).hasValue(4);
        chooseFor("two", spec, new Choice.Chosen(Set.of("b")));
        assertThat(((Verdict.Wanted) verdict(web, false)).share()).isEmpty();
    }

    @Test
    void fieldsThatAreLeftToTheEdgeAreUnited() {
        demand.commit(policyWith("one", "edgeOwned: [/data/a]"), new Choice.Chosen(Set.of("a")));
        demand.commit(policyWith("two", "edgeOwned: [/data/b, /data/a]"), new Choice.Chosen(Set.of("a")));
        assertThat(((Verdict.Wanted) verdict(SETTINGS, false)).terms().edgeOwned())
                .containsExactly("/data/a", "/data/b");
    }
}
