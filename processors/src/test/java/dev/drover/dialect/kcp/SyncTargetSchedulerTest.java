package dev.drover.dialect.kcp;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.InMemoryHubState;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.edge.watch.ObservedCopyMapper;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.placement.CachedSchedulingContext;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.HubCache;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks which Location and SyncTarget a kcp Placement chooses, and when it moves. */
class SyncTargetSchedulerTest {
    private static final String PLACEMENT = KcpKinds.PLACEMENT + "//p";
    private static final String PAST = "spec: {evictAfter: '2020-01-01T00:00:00Z'}";
    private static final String CORDONED = "spec: {unschedulable: true}";
    private static final EdgeHealth DOWN = new EdgeHealth(EdgeHealth.State.DOWN, "Unreachable", "no answer");

    private final KcpDialect dialect = new KcpDialect();
    private final InMemoryHubState served = new InMemoryHubState(dialect);
    private final HubCache hub = served.hub;
    private String placement = "{spec: {locationSelectors: [{}]}}";
    private ObjectNode status = Json.object();
    private CachedSchedulingContext view;

    private void join(String... names) {
        for (String name : names) {
            edge(name, "{}");
            target(name, "{}");
            health(name, EdgeHealth.READY);
        }
    }

    private void edge(String name, String fields) {
        served.put(Kind.EDGE + "//" + name, fields);
    }

    private void target(String name, String fields) {
        served.put(KcpKinds.SYNC_TARGET + "//" + name, fields);
    }

    private void location(String name, String fields) {
        served.put(KcpKinds.LOCATION + "//" + name, fields);
    }

    private void health(String edge, EdgeHealth health) {
        served.wiring.edgeStates.recordAgentHealth(edge, health);
    }

    /** Decides, and saves the decision as policies.yaml does. */
    private PlacementDecision choose() {
        HubObject object = served.put(
                PLACEMENT, Fixtures.yaml(placement).set("status", status).toString());
        Policy policy = hub.policies().get(object.key());
        view = new CachedSchedulingContext(
                served.wiring.placements,
                served.wiring.copies,
                served.wiring.edgeStates,
                served.wiring.jobRuns,
                policy,
                hub,
                PlacementDecision.savedIn(object));
        PlacementDecision decision = policy.choose(view);
        if (decision instanceof PlacementDecision.Chosen) {
            status = dialect.decisionAsStatus(decision).removeNulls();
        }
        return decision;
    }

    /** Schedules the Placement on edge a, with edge b as a spare. */
    private void scheduleOnA() {
        location("all", "{}");
        join("a");
        assertThat(choose().edges()).containsExactly("a");
        join("b");
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            spec: {unschedulable: true}                       | {}                          | a | unschedulable
            {}                                                | spec: {unschedulable: true} | a | unschedulable
            spec: {evictAfter: '2020-01-01t00:00:00.5+02:00'} | {}                          | b | evictAfter
            {}                                                | spec: {drain: true}         | b | drain
            metadata: {deletionTimestamp: now}                | {}                          | b | locationResource
            """)
    void anUnschedulableTargetIsNotChosenAndOnlyAnEvictedOneIsLeft(
            String target, String edge, String next, String field) {
        scheduleOnA();
        target("a", target);
        edge("a", edge);
        assertThat(choose().edges()).containsExactly(next);

        status = Json.object();
        assertThat(choose().edges()).containsExactly("b");
        Policy policy = hub.policies().get(key(PLACEMENT));
        assertThat(policy.whySkipped(view, hub.edge("a").orElseThrow()).field()).isEqualTo(field);
    }

    @Test
    void anEvictionNeedsNoReplacementAndOneThatIsAheadSetsATimer() {
        location("all", "{}");
        join("a");
        target("a", "spec: {evictAfter: '%s'}".formatted(Instant.now().plusSeconds(40)));
        assertThat(choose().edges()).containsExactly("a");
        assertThat(view.expiry().orElseThrow()).isBetween(Duration.ofSeconds(10), Duration.ofSeconds(40));

        target("a", "spec: {evictAfter: '9999-12-31T23:59:59Z'}");
        choose();
        assertThat(view.expiry()).contains(Duration.ofMinutes(1));

        target("a", PAST);
        assertThat(choose()).isEqualTo(new SelectedTarget("all", Fixtures.HUB_ID, Optional.empty()).asDecision());
    }

    @Test
    void anEvictionWaitsForNoNewcomerWhileAnotherIsReady() {
        scheduleOnA();
        join("c");
        health("c", EdgeHealth.UNHEARD);

        target("a", PAST);

        assertThat(choose().edges()).containsExactly("b");
    }

    @Test
    void aTargetIsReplacedAMinuteAfterItCeasedToBeReadyIfAnotherCanWork() {
        scheduleOnA();
        health("a", new EdgeHealth(EdgeHealth.State.SILENT, "Unreachable", "no answer"));
        served.pass(Duration.ofSeconds(20));
        health("a", DOWN);
        served.pass(Duration.ofSeconds(59));
        assertThat(choose().edges()).containsExactly("a");
        assertThat(view.expiry()).contains(Duration.ofSeconds(1));

        served.pass(Duration.ofSeconds(2));
        for (String useless : List.of(CORDONED, "spec: {suspend: true}")) {
            edge("b", useless);
            assertThat(choose().edges()).containsExactly("a");
        }
        edge("b", "{}");
        assertThat(choose().edges()).containsExactly("b");

        health("a", EdgeHealth.READY);
        assertThat(choose().edges()).containsExactly("b");
    }

    @Test
    void aLocationIsKeptWithoutATargetAndLeftWhenItNoLongerMatches() {
        placement = "spec: {locationSelectors: [{matchLabels: {tier: gold}}]}";
        String gold = "{metadata: {labels: {tier: gold}, annotations: {kcp.io/cluster: ws}}, spec: %s}";
        join("a");
        assertThat(choose()).isEqualTo(SelectedTarget.NONE.asDecision());

        location("empty", gold.formatted("{instanceSelector: {matchLabels: {no: one}}}"));
        choose();
        location("full", gold.formatted("{}"));
        assertThat(choose()).isEqualTo(new SelectedTarget("empty", "ws", Optional.empty()).asDecision());

        location("empty", "{}");
        assertThat(choose().edges()).containsExactly("a");
        assertThat(SelectedTarget.locationIn(status)).isEqualTo("full");
    }

    @Test
    void withoutSelectorsNoLocationMatches() {
        placement = "spec: {}";
        location("all", "{}");
        join("a");

        assertThat(choose()).isEqualTo(SelectedTarget.NONE.asDecision());
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b"})
    void anExportKeepsItsTargetThoughThatIsCordonedButOnlyOnce(String name) {
        location("all", "{}");
        join("a", "b");
        target(name, CORDONED);
        placement = "{metadata: {annotations: {%s: '%s'}}, spec: {locationSelectors: [{}]}}"
                .formatted(
                        KcpLabels.CHOSEN_TARGET,
                        SyncTargetNaming.of(Fixtures.HUB_ID, name, "", false).key());
        assertThat(choose().edges()).containsExactly(name);

        status = Fixtures.yaml("clusters: []");
        assertThat(choose().edges()).hasSize(1).doesNotContain(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b"})
    void aRenamedPlacementWaitsForFirstContactAndGoesWhereItsIsolatedCopiesAre(String name) {
        location("all", "{}");
        join("a", "b");
        target(name, "metadata: {annotations: {drover.dev/namespaces: ' Isolated '}}");
        ObjectKey source = served.put("ConfigMap/shop/settings", "{}").key();
        health(name, EdgeHealth.UNHEARD);
        assertThat(choose()).isEqualTo(new PlacementDecision.Waiting());

        health(name, EdgeHealth.READY);
        ObjectKey identity =
                SyncTargetNaming.of(Fixtures.HUB_ID, name, "", true).identityOf(source);
        served.wiring.copies.recordObserved(
                new CopyKey(name, identity), ObservedCopyMapper.of(identity, Json.object(), new ValueInterner()));
        assertThat(choose().copyOn(name, source).object()).isEqualTo(identity);
        assertThat(Json.strings(status.path("clusters"))).containsExactly(name);
    }

    @Test
    void anInvalidSpecFailsTheDecisionAndMovesNothing() {
        scheduleOnA();
        target("a", "metadata: {annotations: {drover.dev/namespaces: isolate}}");
        assertThat(choose().toString()).contains("Failed", "SyncTarget a", "drover.dev/namespaces");

        target("a", "spec: {evictAfter: '2020-01-01T00:00:00+99:00'}");
        assertThat(choose().toString()).contains("Failed", "SyncTarget a", "evictAfter");

        target("a", "{}");
        location("all", "spec: {instanceSelector: {matchExpressions: [{key: a, operator: In}]}}");
        assertThat(choose().toString()).contains("Failed", "Location all", "In needs values");
    }

    @ParameterizedTest
    @CsvSource({
        "Namespace//shop, YES",
        "Namespace//default, YES",
        "Secret/shop/a, YES",
        "Secret/other/a, NO",
        "Secret/forced-away/a, NO",
        "Secret/kcp-system/a, NO",
        "Namespace//kcp-system, NO",
        "Secret/kube-public/a, NO",
        "ServiceAccount/shop/default, NO",
        "Role.rbac.authorization.k8s.io/shop/a, NO",
        "RoleBinding.rbac.authorization.k8s.io/shop/a, NO",
        "ClusterRole.rbac.authorization.k8s.io//a, NO"
    })
    void aPlacementSelectsWholeNamespacesButNoRolesOrRoleBindings(String id, MatchResult expected) {
        String shipped = "metadata: {labels: {ship: now}}";
        served.put(PLACEMENT, "spec: {namespaceSelector: {matchLabels: {ship: now}}}");
        List.of("shop", "kcp-system", "kube-public").forEach(name -> served.put("Namespace//" + name, shipped));
        served.put("Namespace//other", "{}");
        served.put(id, shipped);

        assertThat(served.wiring.placements.policyMatches().of(key(id)).matchOf(key(PLACEMENT)))
                .isEqualTo(expected);
    }

    /** The model is the rules as they are written for users, with none of the scheduler's code. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void workMovesOnlyWhenItMustAndOnlyToAnEligibleTarget(long seed) {
        Random random = new Random(seed);
        List<String> names = List.of("a", "b", "c");
        Map<String, String> specs = new HashMap<>();
        Map<String, Integer> downSince = new HashMap<>();
        location("all", "{}");
        names.forEach(this::join);
        Set<String> last = choose().edges();
        int seconds = 0;
        for (int step = 0; step < 300; step++) {
            String name = names.get(random.nextInt(names.size()));
            if (random.nextBoolean()) {
                specs.put(name, List.of("{}", "{}", CORDONED, PAST).get(random.nextInt(4)));
                target(name, specs.get(name));
            } else if (random.nextBoolean()) {
                downSince.putIfAbsent(name, seconds);
                health(name, DOWN);
            } else {
                downSince.remove(name);
                health(name, EdgeHealth.READY);
            }
            seconds += 25;
            served.pass(Duration.ofSeconds(25));

            List<String> eligible = names.stream()
                    .filter(each -> specs.getOrDefault(each, "{}").equals("{}") && !downSince.containsKey(each))
                    .toList();
            String had = last.stream().findAny().orElse("");
            boolean isLost = seconds - downSince.getOrDefault(had, seconds) > 60;
            boolean stays = !had.isEmpty() && !PAST.equals(specs.get(had)) && (!isLost || eligible.isEmpty());
            last = choose().edges();
            assertThat(last)
                    .as("step %d", step)
                    .hasSize(stays || !eligible.isEmpty() ? 1 : 0)
                    .isSubsetOf(stays ? List.of(had) : eligible);
        }
    }
}
