package dev.drover.routes.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.app.HubWiring;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.monitor.FleetQueryService;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.routes.support.KcpRouteTestBase;
import dev.drover.routes.support.MemoryHub;
import dev.drover.safety.rules.DeletionBrake;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks which copies a kcp Placement sends, and the status and labels that the hub shows for them. */
class KcpPlacementRoutesTest extends KcpRouteTestBase {
    private static final String CHOSEN = "/metadata/annotations/internal.workload.kcp.io~1synctarget";
    private static final String PLACED = "/metadata/annotations/scheduling.kcp.io~1placement";
    private static final String ISOLATED = "{drover.dev/namespaces: isolated}";

    @Override
    protected HubWiring.SafetySettings safetySettings() {
        return new HubWiring.SafetySettings(false, new DeletionBrake.Limits(Optional.of(3), Optional.empty()));
    }

    /** The id of a hub object's copy in an isolated Namespace, once there is one. */
    private String isolated(String id) {
        ObjectKey source = MemoryHub.key(id);
        Supplier<Stream<ObjectKey>> renamed = () ->
                wiring.copies.of(source).stream().map(CopyKey::object).filter(identity -> !identity.equals(source));
        eventually(() -> assertThat(renamed.get()).hasSize(1));
        return renamed.get().findAny().orElseThrow().id();
    }

    @Test
    void labelsFollowTheTargetsWithOnePatchAndRewriteNoOtherEdge() {
        place("a");
        expectStates(SHOP, "a");
        hub.put(SETTINGS, """
                metadata:
                  labels: {state.workload.kcp.io/old: Sync, state.workload.kcp.io/held: ''}
                  finalizers: [workload.kcp.io/syncer-old, example.com/mine]
                data: {colour: red}""");
        expectStates(SETTINGS, "a");
        expect(SETTINGS, "/metadata/finalizers", "[example.com/mine]");
        expectCondition(PLACEMENT + "a", "Applied", "True", "Applied");
        assertThat(hub.amended).containsOnlyOnce(SETTINGS);

        place("b");
        expectStates(SETTINGS, "a", "b");
        expectCondition(PLACEMENT + "b", "Applied", "True", "Applied");
        assertThat(edges.writes).hasSize(4).allMatch(write -> write.startsWith("Create"));

        lose("a");
        hub.delete(TARGET + "a");
        expectStates(SETTINGS, "b");
        expectStates(SHOP, "b");
        expectNo(PLACEMENT + "a", CHOSEN);
    }

    @Test
    void thePhaseAndTheNamespacesAnnotationNeedNoTarget() {
        String placement = PLACEMENT + "c";
        hub.put(placement, """
                spec:
                  locationSelectors: [{matchLabels: {name: c}}]
                  namespaceSelector: {matchLabels: {ship: now}}""");
        expectCondition(placement, "Ready", "False", "LocationNoMatch");
        expectCondition(placement, "Scheduled", "False", "ScheduleLocationNotFound");
        expect(placement, "/status/phase", "Pending");

        hub.put(TARGET + "c", "metadata: {labels: {name: c}}");
        hub.put(LOCATION + "c", """
                metadata: {labels: {name: c, name-2: d}}
                spec: {instanceSelector: {matchLabels: {name: c}}}""");
        expect(placement, "/status/phase", "Unbound");
        expect(placement, "/status/selectedLocation", "{locationName: c, path: hub-1}");
        expectMessage(placement, "Scheduled", "c (", "no EdgeCluster");
        expectCondition(TARGET + "c", "HeartbeatHealthy", "False", "ErrorHeartbeat");
        expect(LOCATION + "c", "/status", "{instances: 1, availableInstances: 0}");
        expect(LOCATION + "c", "/metadata/annotations", "{scheduling.kcp.io/labels: name=c name-2=d}");

        hub.put(SHOP, "metadata: {labels: {ship: now}}");
        expect(placement, "/status/phase", "Bound");
        expect(SHOP, PLACED, "''");

        hub.delete(LOCATION + "c");
        expectNo(placement, "/status/selectedLocation");
        expectNo(SHOP, PLACED);
    }

    @Test
    void anEvictionComesWithNoEventAndTheBrakeLetsItPass() {
        List<String> ids =
                IntStream.range(0, 5).mapToObj(n -> "ConfigMap/shop/c" + n).toList();
        ids.forEach(id -> hub.put(id, "data: {a: b}"));
        place("a");
        ids.forEach(id -> expectOn(id, "a"));
        expect(PLACEMENT + "a", CHOSEN, "'" + keyOf("a") + "'");
        expect(LOCATION + "a", "/status/availableInstances", "1");

        Instant due = Instant.now().plusSeconds(2);
        target("a", "{}", "{evictAfter: '%s'}".formatted(due));
        expectStates(SHOP);
        assertThat(Instant.now()).isAfter(due);
        expect(LOCATION + "a", "/status/availableInstances", "0");
        expectMessage(PLACEMENT + "a", "Scheduled", "evictAfter");
        expectOn(SHOP);
    }

    @Test
    void whatStaysBehindShowsOnlyOnThePlacementThatHadIt() {
        String selecting =
                "spec: {locationSelectors: [{matchLabels: {name: a}}], namespaceSelector: {matchLabels: {by: %s}}}";
        List<String> ids =
                IntStream.range(0, 5).mapToObj(n -> "ConfigMap/shop/c" + n).toList();
        ids.forEach(id -> hub.put(id, "data: {a: b}"));
        hub.put(SHOP, "metadata: {labels: {by: one}}");
        List.of("one", "two").forEach(name -> hub.put(PLACEMENT + name, selecting.formatted(name)));
        ids.forEach(id -> expectOn(id, "a"));

        hub.put(SHOP, "{}");
        expectProblem(PLACEMENT + "one", "the brake");
        hub.put("Namespace//other", "metadata: {labels: {by: two}}");

        expectCondition(PLACEMENT + "two", "Applied", "True", "Applied");
        assertThat(hub.status(PLACEMENT + "two").has("problems")).isFalse();
    }

    @Test
    void anIsolatedCopyLivesBesideAPropagationsAndGoesAlone() {
        target("a", ISOLATED, "{}");
        hub.put(WEB, "spec: {replicas: 2}");
        hub.put("Namespace//default", "{}");
        hub.put(POLICY, "spec: {clusters: {selector: {matchLabels: {name: a}}}, objects: [{namespaces: [shop]}]}");
        place("a");
        String web = isolated(WEB);
        String home = isolated(SHOP);

        report("a", 2);
        report("a", web, 1);
        expect(WEB, "/status/readyReplicas", "1");
        expectOn(isolated("Namespace//default"), "a");
        assertThat(Ownership.annotation(edges.get("a", home), "kcp.io/namespace-locator"))
                .endsWith("\"shop\"}");
        assertThat(Ownership.label(edges.get("a", WEB), "internal.workload.kcp.io/cluster"))
                .isEmpty();

        edges.faults.put(
                "a",
                CompletableFuture.completedFuture(
                        new RequestOutcome.NoResponse(new Problem(ProblemReason.UNREACHABLE, "busy"))));
        hub.put(SETTINGS, "data: {colour: red}");
        expectMessage(PLACEMENT + "a", "Applied", "settings on a: busy", "is the hub's Namespace shop");
        hub.delete(SETTINGS);
        edges.faults.clear();

        hub.delete(PLACEMENT + "a");
        expectOn(home);
        expectOn(web);
        expect(WEB, "/status/readyReplicas", "2");
        assertThat(edges.writes).noneMatch(write -> write.startsWith("Delete") && write.contains(" shop"));
    }

    @Test
    void aDeletedTargetNeverGetsItsIsolatedObjectsUnderTheirOwnNames() {
        target("a", ISOLATED, "{}");
        hub.put(SETTINGS, "data: {colour: red}");
        place("a");
        String copy = isolated(SETTINGS);
        expectOn(copy, "a");

        hub.delete(TARGET + "a");
        hub.put(SETTINGS, "data: {colour: blue}");

        expectOn(copy);
        assertThat(edges.writes).allMatch(write -> write.contains(" kcp-"));
    }

    @Test
    void oneCopyServesThreeDialectsAndAnOverrideIsAppliedLast() {
        String diff = "[{\"op\": \"add\", \"path\": \"/paused\", \"value\": true},"
                + " {\"op\": \"replace\", \"path\": \"/replicas\", \"value\": 3}]";
        hub.put(
                WEB,
                "{metadata: {annotations: {experimental.spec-diff.workload.kcp.io/%s: '%s'}}, spec: {replicas: 2}}"
                        .formatted(keyOf("a"), diff));
        place("a");
        hub.put("BindingPolicy.control.kubestellar.io//shop", """
                spec: {clusterSelectors: [{}], downsync: [{namespaces: [shop], wantMultiWECReportedState: true}]}""");
        hub.put(POLICY, """
                spec:
                  clusters: {selector: {}}
                  objects: [{names: [web]}]
                  overrides: [{merge: {spec: {replicas: 5}}}]""");

        eventually(() ->
                assertThat(edges.get("a", WEB).path("spec")).isEqualTo(MemoryHub.yaml("{replicas: 5, paused: true}")));
        eventually(() -> assertThat(edges.get("b", WEB).path("spec")).isEqualTo(MemoryHub.yaml("replicas: 5")));
        expect(
                WEB,
                "/metadata/labels",
                "{%s: Sync, managed-by.kubestellar.io/multiwecstatus: 'true'}".formatted(STATE + keyOf("a")));
        assertThat(edges.get("b", WEB).at("/metadata/labels")).isEqualTo(MemoryHub.yaml("drover.dev/hub: hub-1"));
    }

    @Test
    void anInvalidSyncTargetLeavesCopiesAndLabelsAsTheyAre() {
        hub.put(SETTINGS, "data: {colour: red}");
        place("a");
        expectStates(SETTINGS, "a");
        expectCondition(PLACEMENT + "a", "Applied", "True", "Applied");

        target("a", "{drover.dev/namespaces: isolate}", "{}");
        expectCondition(PLACEMENT + "a", "Applied", "False", "Invalid");
        place("b");

        expectStates(SETTINGS, "a", "b");
        expectOn(SETTINGS, "a", "b");
        expectCondition(PLACEMENT + "a", "Scheduled", "True", "Scheduled");
    }

    @Test
    void aRefusedLabelShowsAndHoldsNoCopyBack() {
        hub.refusedKinds.add("ConfigMap");
        hub.put(SETTINGS, "data: {colour: red}");
        place("a");
        expectMessage(PLACEMENT + "a", "Marked", "ConfigMap shop/settings", "forbidden");
        expectOn(SETTINGS, "a");

        hub.refusedKinds.clear();
        expectStates(SETTINGS, "a");
        expectNo(PLACEMENT + "a", "/status/conditions/3");
    }

    @Test
    void theFleetPageShowsAPlacementAsReadyOnlyOnceItsCopiesAre() {
        hub.put(WEB, "spec: {replicas: 2}");
        place("a");
        expectCondition(PLACEMENT + "a", "Applied", "True", "Applied");
        expectCondition(PLACEMENT + "a", "Ready", "True", "LocationSelected");
        Supplier<List<FleetSnapshot.Condition>> shown =
                () -> new FleetQueryService(wiring.reports, wiring.previousPolicies, wiring.history)
                        .snapshot()
                        .policies()
                        .get(0)
                        .conditions();
        eventually(() -> assertThat(shown.get())
                .filteredOn(condition -> condition.type().equals("Ready"))
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("since")
                .containsExactly(
                        new FleetSnapshot.Condition("Ready", false, "NotReady", "1 of 2 copies are ready", 0)));

        report("a", 2);

        eventually(() -> assertThat(shown.get()).hasSize(3).allMatch(FleetSnapshot.Condition::isTrue));
    }

    @Test
    void anApiBindingIsBoundAndLosesKcpsFinalizer() {
        String binding = "APIBinding.apis.kcp.io//kubernetes";
        hub.put(binding, "metadata: {finalizers: [apis.kcp.io/apibinding-finalizer]}");

        expect(binding, "/status/phase", "Bound");
        expectCondition(binding, "InitialBindingCompleted", "True", "Inert");
        expectNo(binding, "/metadata/finalizers");
    }
}
