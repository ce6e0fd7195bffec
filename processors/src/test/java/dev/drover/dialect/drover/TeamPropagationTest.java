package dev.drover.dialect.drover;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.InMemoryHubState;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.CopyRequest;
import dev.drover.core.team.GrantResult;
import dev.drover.core.team.TeamRights;
import dev.drover.spi.Policy;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which objects a team's and an admin's rules select around a granted namespace, and which grant counts. */
class TeamPropagationTest extends InMemoryHubState {
    private static final String TEAM = "TeamPropagation.drover.dev/shop/app";
    private static final String ADMIN = "Propagation.drover.dev//base";
    private static final String HELM = "metadata: {labels: {app: web},"
            + " annotations: {meta.helm.sh/release-name: web, meta.helm.sh/release-namespace: shop}}";

    TeamPropagationTest() {
        super(new DroverDialect());
        put("Namespace//shop", "metadata: {labels: {team: 'yes'}}");
        put("EdgeCluster.drover.dev//a", "metadata: {labels: {region: eu}}");
        grant("m", "namespaces: [shop], clusters: {}");
    }

    private void grant(String name, String spec) {
        put("EdgeGrant.drover.dev//" + name, "spec: {" + spec + "}");
    }

    private Policy policy(String id, String spec) {
        put(id, "spec: {" + spec + "}");
        return hub.policies().get(key(id));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ConfigMap/shop/web                            |                                 | YES
            ConfigMap/other/web                           |                                 | NO
            Namespace//shop                               | objects: [{namespaces: [shop]}] | NO
            ClusterRole.rbac.authorization.k8s.io//web    | objects: [{names: [web]}]       | NO
            Role.rbac.authorization.k8s.io/shop/web       |                                 | NO
            RoleBinding.rbac.authorization.k8s.io/shop/web| objects: [{names: [web]}]       | NO
            ResourceQuota/shop/web                        | objects: [{helmRelease: shop/web}] | NO
            LimitRange/shop/web                           | objects: [{kinds: [limitranges]}] | YES
            ConfigMap/shop/web                            | objects: [{helmRelease: shop/web}] | YES
            """)
    void aTeamSelectsInItsNamespaceAndItsLimitsOnlyByKind(String id, String spec, MatchResult expected) {
        assertThat(policy(TEAM, spec == null ? "" : spec).selects(subject(id, HELM)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            namespaces: [shop]                              | YES
            helmRelease: shop/web                           | YES
            selector: {matchLabels: {app: web}}             | NO
            namespaceSelector: {matchLabels: {team: 'yes'}} | NO
            kinds: [ConfigMap], names: [web]                | NO
            """)
    void anAdminsRuleMustNameAGrantedNamespace(String rule, MatchResult expected) {
        Policy admins = policy(ADMIN, "objects: [{" + rule + "}]");
        assertThat(admins.selects(subject("ConfigMap/shop/web", HELM))).isEqualTo(expected);

        hub.remove(key("EdgeGrant.drover.dev//m"));
        assertThat(admins.selects(subject("ConfigMap/shop/web", HELM))).isEqualTo(MatchResult.YES);
    }

    @Test
    void onlyATeamsOverridesHaveALimitOnTheirWork() {
        ObjectNode copy = Fixtures.object("ConfigMap/shop/web", "data: {large: " + "x".repeat(1 << 20) + "}");
        CanonicalJson patch =
                CanonicalJson.of(Fixtures.yaml("patch: [" + "{op: add, path: /data/a, value: b},".repeat(40) + "]"));
        Consumer<String> render = policy -> new DroverDialect()
                .render(
                        copy,
                        CanonicalJson.EMPTY,
                        List.of(new CopyRequest(
                                key(policy), new CopyKey("a", ObjectKey.of(copy)), Fixtures.REFUSE, List.of(patch))));

        assertThatThrownBy(() -> render.accept(TEAM)).hasMessageContaining("over 32 MiB");
        assertThatNoException().isThrownBy(() -> render.accept(ADMIN));
    }

    @Test
    void afterNamesANeighbour() {
        assertThat(policy(TEAM, "after: [database]").after())
                .containsExactly(key("TeamPropagation.drover.dev/shop/database"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "kube-system", "drover-system", "drover-edge-a"})
    void noGrantCoversAReservedNamespace(String namespace) {
        put("Namespace//" + namespace, "{}");
        grant("all", "namespaceSelector: {}, clusters: {}");
        grant("named", "namespaces: [" + namespace + "], clusters: {}");
        assertThat(hub.grantFor(namespace, "a")).isEqualTo(GrantResult.NONE);
    }

    @Test
    void aGrantWithASelectorIsUnknownUntilTheNamespacesAreListed() {
        InMemoryHubState starting = new InMemoryHubState(new DroverDialect());
        starting.put("EdgeGrant.drover.dev//all", "spec: {namespaceSelector: {matchLabels: {a: b}}, clusters: {}}");
        assertThat(starting.hub.isGranted("shop")).isEqualTo(MatchResult.UNKNOWN);

        starting.put("Namespace//other", "{}");
        assertThat(starting.hub.isGranted("shop")).isEqualTo(MatchResult.NO);
    }

    @Property(tries = 200, seed = "23")
    void afterAnyEditsTheFirstMatchingGrantByNameCounts(@ForAll Random random) {
        InMemoryHubState state = new InMemoryHubState(new DroverDialect());
        state.put("Namespace//shop", "metadata: {labels: {team: shop}}");
        state.put("EdgeCluster.drover.dev//a", "metadata: {labels: {region: eu}}");
        TreeSet<String> matching = new TreeSet<>();
        for (int step = 0; step < 12; step++) {
            String name = "grant-" + random.nextInt(4);
            String team = random.nextBoolean() ? "shop" : "other";
            String region = random.nextBoolean() ? "eu" : "us";
            String covers = random.nextBoolean() ? "namespaces: [%s]" : "namespaceSelector: {matchLabels: {team: %s}}";
            matching.remove(name);
            if (random.nextInt(4) == 0) {
                state.hub.remove(key("EdgeGrant.drover.dev//" + name));
            } else {
                String spec = "spec: {" + covers + ", clusters: {matchLabels: {region: %s}}, clusterRole: %s}";
                state.put("EdgeGrant.drover.dev//" + name, spec.formatted(team, region, name));
                if (team.equals("shop") && region.equals("eu")) {
                    matching.add(name);
                }
            }
            assertThat(Optional.ofNullable(state.hub.grantFor("shop", "a").rights())
                            .map(TeamRights::clusterRole))
                    .isEqualTo(matching.stream().findFirst());
        }
    }
}
