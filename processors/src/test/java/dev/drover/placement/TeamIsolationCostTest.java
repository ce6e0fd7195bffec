package dev.drover.placement;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.InMemoryHubState;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.report.ReportCache;
import dev.drover.spi.Dialect;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.HubCache;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Counts the work that one team's edit causes, and checks that none of it is for another team or for the admins. */
class TeamIsolationCostTest {

    private static final List<String> TEAMS =
            IntStream.range(0, 20).mapToObj(number -> "team-" + number).toList();
    private static final String EDITOR = "team-0";
    private static final ObjectKey ADMINS_POLICY = key(Fixtures.PROPAGATION + "//base");
    private static final PlacementDecision ONE_EDGE = new PlacementDecision.Chosen(Set.of("edge"));

    /** A policy's rules were evaluated for an object. */
    private record Evaluation(ObjectKey policy, ObjectKey object) {}

    private final List<Evaluation> evaluations = new ArrayList<>();
    private final InMemoryHubState state = new InMemoryHubState(countingDialect());
    private final HubCache hub = state.hub;
    private final PlacementIndex placements = state.wiring.placements;
    private final ReportCache<String> reports = new ReportCache<>(state.wiring.reports);

    TeamIsolationCostTest() {
        state.put(Kind.EDGE + "//edge", "{}");
        state.put("Namespace//platform", "{}");
        state.put("ConfigMap/platform/settings", "{}");
        editAdminsPolicy("[platform]");
        for (String team : TEAMS) {
            state.put("Namespace//" + team, "{}");
            state.put(Kind.EDGE_GRANT + "//" + team, "spec: {namespaces: [%s]}".formatted(team));
            state.put("ConfigMap/" + team + "/settings", "{}");
            editWorkload(team, "settings");
            editPolicy(team, "dependencies: true");
        }
        recountedNamespaces();
        evaluations.clear();
    }

    private Dialect countingDialect() {
        return wrap(Dialect.class, new DroverDialect());
    }

    /** Wraps a dialect or a policy, and every policy that it returns, so that each call of selects is recorded. */
    private <T> T wrap(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return proxy == arguments[0];
                    }
                    if (method.getName().equals("selects")) {
                        evaluations.add(
                                new Evaluation(((Policy) target).key(), ((SelectionCandidate) arguments[0]).key()));
                    }
                    Object result = method.invoke(target, arguments);
                    return result instanceof Policy policy ? wrap(Policy.class, policy) : result;
                }));
    }

    private static ObjectKey policyKey(String team) {
        return new ObjectKey(Kind.TEAM_PROPAGATION, team, "app");
    }

    private Policy policy(String team) {
        return hub.policies().get(policyKey(team));
    }

    private void editPolicy(String team, String spec) {
        state.put(policyKey(team).id(), "spec: {" + spec + "}");
        placements.commit(policy(team), ONE_EDGE);
    }

    private void editAdminsPolicy(String namespaces) {
        state.put(ADMINS_POLICY.id(), "spec: {objects: [{kinds: [ConfigMap], namespaces: " + namespaces + "}]}");
        placements.commit(hub.policies().get(ADMINS_POLICY), ONE_EDGE);
    }

    private void editWorkload(String team, String configMap) {
        state.put(
                "Deployment.apps/" + team + "/web",
                "spec: {template: {spec: {containers: [{name: c}], volumes: [{name: v, configMap: {name: %s}}]}}}"
                        .formatted(configMap));
    }

    /** Reads every policy's objects as its status would. Returns the namespaces of those that were not cached. */
    private Set<String> recountedNamespaces() {
        Set<String> recounted = new HashSet<>();
        for (ObjectKey policy : hub.policies().keySet()) {
            for (ObjectKey object : placements.policyMatches().objectsOf(policy)) {
                reports.get(object, (source, matches) -> {
                    recounted.add(object.namespace());
                    return "";
                });
            }
        }
        return recounted;
    }

    private Map<ObjectKey, PlacementEpochs.Epoch> epochs() {
        return hub.policies().values().stream().collect(Collectors.toMap(Policy::key, placements.epochs()::of));
    }

    private List<ObjectKey> policiesWithOtherEpochThan(Map<ObjectKey, PlacementEpochs.Epoch> before) {
        return hub.policies().values().stream()
                .filter(policy -> !placements.epochs().of(policy).equals(before.get(policy.key())))
                .map(Policy::key)
                .toList();
    }

    private void assertOnlyTheEditorWasRecounted() {
        assertThat(recountedNamespaces()).containsExactly(EDITOR);
        assertThat(evaluations).allSatisfy(each -> {
            assertThat(each.policy()).isIn(ADMINS_POLICY, policyKey(EDITOR));
            assertThat(each.object().namespace()).isEqualTo(EDITOR);
        });
    }

    @Test
    void anEditOfATeamsPolicyCostsOnlyThatTeam() {
        Map<ObjectKey, PlacementEpochs.Epoch> before = epochs();

        editPolicy(EDITOR, "suspend: true");

        assertOnlyTheEditorWasRecounted();
        assertThat(evaluations).isNotEmpty();
        assertThat(policiesWithOtherEpochThan(before)).containsExactly(policyKey(EDITOR));
    }

    @Test
    void aTeamsNewChoiceOfEdgesCostsOnlyThatTeam() {
        Map<ObjectKey, PlacementEpochs.Epoch> before = epochs();

        placements.commit(policy(EDITOR), new PlacementDecision.Chosen(Set.of()));

        assertOnlyTheEditorWasRecounted();
        assertThat(policiesWithOtherEpochThan(before)).containsExactly(policyKey(EDITOR));
    }

    @Test
    void anEditOfAnObjectIsMatchedOnlyAgainstItsTeamAndTheAdmins() {
        editWorkload(EDITOR, "other");

        assertOnlyTheEditorWasRecounted();
        assertThat(evaluations).hasSize(2);
    }

    @Test
    void anEditOfAGrantCostsOnlyItsTeam() {
        Map<ObjectKey, PlacementEpochs.Epoch> before = epochs();

        state.put(Kind.EDGE_GRANT + "//" + EDITOR, "spec: {namespaces: [%s], clusterRole: view}".formatted(EDITOR));

        assertOnlyTheEditorWasRecounted();
        assertThat(policiesWithOtherEpochThan(before)).containsExactly(policyKey(EDITOR));
    }

    @Test
    void anAdminsEditRecountsOnlyTheTeamsWithWhichItSharesAnObject() {
        Map<ObjectKey, PlacementEpochs.Epoch> before = epochs();

        editAdminsPolicy("[platform, " + EDITOR + "]");
        assertThat(recountedNamespaces()).containsExactlyInAnyOrder("platform", EDITOR);
        placements.commit(hub.policies().get(ADMINS_POLICY), new PlacementDecision.Chosen(Set.of()));
        assertThat(recountedNamespaces()).containsExactlyInAnyOrder("platform", EDITOR);

        assertThat(policiesWithOtherEpochThan(before)).containsExactly(ADMINS_POLICY);
    }

    @Test
    void anEditOfAnEdgeConcernsEveryone() {
        Map<ObjectKey, PlacementEpochs.Epoch> before = epochs();

        state.put(Kind.EDGE + "//edge", "metadata: {labels: {region: eu}}");

        assertThat(recountedNamespaces()).hasSize(TEAMS.size() + 1);
        assertThat(policiesWithOtherEpochThan(before)).hasSize(TEAMS.size() + 1);
    }

    @Test
    void anUndecidedTeamHoldsUpOnlyItself() {
        state.put(policyKey(EDITOR).id(), "spec: {suspend: true}");

        assertThat(placements.isDecided(EDITOR)).isFalse();
        assertThat(placements.isDecided("team-1")).isTrue();
        assertThat(placements.isDecided()).isTrue();

        state.put(ADMINS_POLICY.id(), "spec: {objects: []}");

        assertThat(placements.isDecided("team-1")).isFalse();
    }

    @Test
    void anUndecidedTeamKeepsItsCopiesExceptOnADrainingEdge() {
        CopyKey copy = new CopyKey("edge", key("ConfigMap/" + EDITOR + "/settings"));
        state.put(policyKey(EDITOR).id(), "spec: {}");
        assertThat(placements.verdict(copy, copy.object(), false)).isEqualTo(PlacementVerdict.Unknown.PENDING);
        assertThat(placements.isDecided(copy.namespace())).isFalse();

        state.put(Kind.EDGE + "//edge", "spec: {drain: true}");

        assertThat(placements.verdict(copy, copy.object(), false)).isEqualTo(new PlacementVerdict.Unwanted());
        assertThat(placements.isDecided(copy.namespace())).isTrue();
    }

    @Test
    void aTeamsHelmUpgradeRequeuesNoObjectOfAnotherTeamsReleaseOfThatName() {
        String annotations =
                "metadata: {annotations: {meta.helm.sh/release-name: app, meta.helm.sh/release-namespace: %s}}";
        state.put("ConfigMap/team-1/chart", annotations.formatted("team-1"));
        state.put("ConfigMap/team-2/chart", annotations.formatted("platform"));
        state.put(ADMINS_POLICY.id(), "spec: {objects: [{helmRelease: platform/app}]}");

        assertThat(hub.selectedByHelmRecord(key("Secret/" + EDITOR + "/sh.helm.release.v1.app.v2")))
                .isEmpty();
        assertThat(hub.selectedByHelmRecord(key("Secret/platform/sh.helm.release.v1.app.v2")))
                .contains(key("ConfigMap/team-2/chart"));
    }
}
