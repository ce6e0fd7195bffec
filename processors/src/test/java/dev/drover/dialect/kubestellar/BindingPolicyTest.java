package dev.drover.dialect.kubestellar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.SyncOptions;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.SelectionCandidate;
import dev.drover.spi.StatusReturnMode;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks which objects and edges a KubeStellar BindingPolicy selects, and with what options. */
class BindingPolicyTest {
    private static final String WEB = "Deployment.apps/shop/web";
    private static final String LABELLED = "metadata: {labels: {app: web}}";

    private final KubeStellarHubFixtures hubs = new KubeStellarHubFixtures();

    BindingPolicyTest() {
        hubs.put("Namespace//shop", "metadata: {labels: {team: a}}");
        hubs.put("EdgeCluster.drover.dev//east", "metadata: {labels: {tier: edge, region: east}}");
        hubs.put("EdgeCluster.drover.dev//west", "metadata: {labels: {tier: edge, region: east}}");
        hubs.put(KubeStellarKinds.CLUSTER + "//west", "metadata: {labels: {region: west}}");
    }

    private BindingPolicy withClauses(String clauses) {
        return hubs.policy(KubeStellarHubFixtures.POLICY, "{downsync: [" + clauses + "]}");
    }

    @ParameterizedTest(name = "{0} for {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {apiGroup: apps}                                       | Deployment.apps/shop/web | YES |
            {apiGroup: null, resources: []}                        | Deployment.apps/shop/web | YES |
            {apiGroup: ''}                                         | Deployment.apps/shop/web | NO  | apiGroup
            {apiGroup: '*'}                                        | Deployment.apps/shop/web | NO  | apiGroup
            {resources: [pods, '*']}                               | Deployment.apps/shop/web | YES |
            {resources: [deployments]}                             | Deployment.apps/shop/web | YES |
            {resources: [Deployment, 'deploy*']}                   | Deployment.apps/shop/web | NO  | resources
            {namespaces: [shop]}                                   | Deployment.apps/shop/web | YES |
            {namespaces: [shop]}                                   | Namespace//shop          | NO  | namespaces
            {namespaces: ['*']}                                    | Namespace//shop          | YES |
            {namespaces: ['*']}                                    | ConfigMap/kube-system/c  | NO  | namespaces
            {namespaces: [kube-system]}                            | ConfigMap/kube-system/c  | YES |
            {namespaceSelectors: [{matchLabels: {team: a}}]}       | Deployment.apps/shop/web | YES |
            {namespaceSelectors: [{matchLabels: {team: b}}]}       | Deployment.apps/shop/web | NO  | namespaceSelectors
            {namespaceSelectors: [{matchLabels: {app: web}}]}      | Namespace//other         | NO  | namespaceSelectors
            {namespaceSelectors: [{matchLabels: {team: b}}, {}]}   | Namespace//other         | YES |
            {namespaceSelectors: [{matchLabels: {team: b}}]}       | ConfigMap/unseen/c       | UNKNOWN |
            {objectSelectors: [{matchLabels: {app: db}}, {}]}      | Deployment.apps/shop/web | YES |
            {objectSelectors: [{matchLabels: {app: db}}]}          | Deployment.apps/shop/web | NO  | objectSelectors
            {objectNames: [web], resources: [deployments]}         | Deployment.apps/shop/web | YES |
            {objectNames: ['w*'], resources: [deployments]}        | Deployment.apps/shop/web | NO  | objectNames
            {objectNames: [db]}, {objectNames: ['*']}              | Deployment.apps/shop/web | YES |
            """)
    void aClausesTestsAreAndedAndClausesOred(String clauses, String id, MatchResult expected, String field) {
        SelectionCandidate candidate = hubs.subject(id, LABELLED);
        BindingPolicy policy = withClauses(clauses);
        assertThat(policy.selects(candidate)).isEqualTo(expected);
        if (expected == MatchResult.NO) {
            assertThat(policy.whySkipped(candidate).field()).isEqualTo("downsync[0]." + field);
        } else {
            assertThat(policy.mightSelect(
                            candidate.resource(), candidate.object().key()))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "APIService.apiregistration.k8s.io//v1.example.com",
                "FlowSchema.flowcontrol.apiserver.k8s.io//mine",
                "CSIStorageCapacity.storage.k8s.io/shop/c",
                "Namespace//customization-properties",
                "ConfigMap/customization-properties/east",
                "ConfigMap/kubestellar-report/c",
                "ManagedCluster.cluster.open-cluster-management.io//east",
                "CombinedStatus.control.kubestellar.io/shop/a.b"
            })
    void someObjectsAreNeverSelected(String id) {
        withClauses("{objectNames: ['*']}");
        assertThat(policiesOf(id)).isEmpty();
        assertThat(policiesOf(WEB)).hasSize(1);
    }

    private Set<ObjectKey> policiesOf(String id) {
        return hubs.wiring
                .placements
                .policyMatches()
                .of(hubs.put(id, "{}").key())
                .policyKeys();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            matchExpressions: [{key: app, operator: Equals, values: [db]}]  | 'Equals' is no operator
            matchExpressions: [{key: app}]                                  | '' is no operator
            matchExpressions: [{key: app, operator: In}]                    | In needs values
            matchExpressions: [{key: tier, operator: Exists, values: [db]}] | Exists takes no values
            matchLabels: {'my app': db}                                     | 'my app' cannot be the key
            matchLabels: {'Example.com/app': db}                            | cannot be the key
            matchLabels: {app: 'web, db'}                                   | 'web, db' cannot be the value
            """)
    void aSelectorThatKubernetesWouldRefuseGivesUnknownAndNamesItsField(String selector, String error) {
        BindingPolicy policy = withClauses("{objectNames: [db]}, {objectSelectors: [{%s}]}".formatted(selector));
        assertThat(policy.selects(hubs.subject(WEB, LABELLED))).isEqualTo(MatchResult.UNKNOWN);
        assertThat(policy.selects(hubs.subject("ConfigMap/shop/db", "{}"))).isEqualTo(MatchResult.YES);
        assertThat(policy.errors()).singleElement().asString().contains("spec.downsync[1].objectSelectors[0]", error);
        assertThat(hubs.choose(
                        hubs.policy(KubeStellarHubFixtures.POLICY, "{clusterSelectors: [{%s}]}".formatted(selector))))
                .isInstanceOfSatisfying(
                        PlacementDecision.Failed.class,
                        failed -> assertThat(failed.reason()).contains(error));
    }

    @Property(tries = 300, seed = "1596")
    void anInvalidRequirementNeverDeselectsAnObject(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> requirements = List.of(
                "{key: app, operator: In, values: [web]}",
                "{key: app, operator: NotIn, values: [web]}",
                "{key: app, operator: Exists}",
                "{key: tier, operator: DoesNotExist}");
        Supplier<String> one = () -> requirements.get(random.nextInt(requirements.size()));
        Supplier<String> selector = () -> "{matchExpressions: [%s, %s]}".formatted(one.get(), one.get());
        String clause = "{objectSelectors: [%s, %s]}".formatted(selector.get(), selector.get());
        int at = clause.indexOf("operator: ", random.nextInt(clause.lastIndexOf("operator: ") + 1)) + 10;
        SelectionCandidate candidate =
                hubs.subject(WEB, random.nextBoolean() ? LABELLED : "metadata: {labels: {tier: a}}");

        MatchResult sound = withClauses(clause).selects(candidate);
        BindingPolicy invalid = withClauses(clause.substring(0, at) + "x" + clause.substring(at));
        assertThat(invalid.specError()).isPresent();
        assertThat(invalid.selects(candidate)).isIn(sound, MatchResult.UNKNOWN);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
                                                                       | ''        | east west
            {}                                                         | east west | east west
            {matchLabels: {region: west}}                              | west      | west
            {matchLabels: {region: west}}, {matchLabels: {tier: edge}} | east west | west
            {matchLabels: {region: west}}, {matchLabels: {region: east}} | east west | ''
            """)
    void aBindingPolicyOrsItsClusterSelectorsAndAPlacementAndsThem(String selectors, String ored, String anded) {
        String spec = "{clusterSelectors: [%s]}".formatted(selectors == null ? "" : selectors);
        assertThat(edgesOf(KubeStellarHubFixtures.POLICY, spec)).isEqualTo(ored);
        assertThat(edgesOf(KubeStellarHubFixtures.PLACEMENT, spec)).isEqualTo(anded);
    }

    private String edgesOf(String id, String spec) {
        return String.join(" ", hubs.choose(hubs.policy(id, spec)).edges());
    }

    @Test
    void onlyAPlacementsSingletonFlagLimitsDelivery() {
        String spec = "{clusterSelectors: [{}], wantSingletonReportedState: true, downsync: [{objectNames: [web]}]}";
        assertThat(edgesOf(KubeStellarHubFixtures.POLICY, spec)).isEqualTo("east west");
        assertThat(edgesOf(KubeStellarHubFixtures.PLACEMENT, spec)).isEqualTo("east");
        assertThat(hubs.policy(KubeStellarHubFixtures.POLICY, spec).statusReturnMode(hubs.subject(WEB, "{}")))
                .isEqualTo(StatusReturnMode.SINGLE_EDGE);
    }

    @Test
    void theMatchingClausesFlagsAreOredAndTheirCollectorsUnited() {
        BindingPolicy policy = withClauses("""
                {objectNames: [web], createOnly: true, statusCollectors: [b, a]},
                {apiGroup: apps, wantSingletonReportedState: true, statusCollectors: [b, c]},
                {objectNames: [db], wantMultiWECReportedState: true, statusCollectors: [d]}""");
        SelectionCandidate web = hubs.subject(WEB, "{}");
        SelectionCandidate db = hubs.subject("Deployment.apps/shop/db", "{}");
        assertThat(policy.modulation(web)).isEqualTo(new DownsyncModulation(true, true, false, List.of("a", "b", "c")));
        assertThat(policy.syncOptions(web)).isEqualTo(new SyncOptions(true, DeletionPolicy.DELETE, true, false));
        assertThat(policy.syncOptions(db).isCreateOnly()).isFalse();
        assertThat(policy.statusReturnMode(db)).isEqualTo(StatusReturnMode.ANY_EDGES);
    }
}
