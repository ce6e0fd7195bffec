package dev.drover.dialect.drover;

import static dev.drover.Fixtures.hubObject;
import static dev.drover.Fixtures.resource;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.MatchResult;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.spi.DialectSet;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks which hub objects the rules of a Propagation select. */
class PropagationTest {
    private static MatchingPolicies select(String rule, String id, String fields, HubObject namespace) {
        Policy policy = Propagation.of(hubObject("Propagation.drover.dev//p", "spec: {objects: [" + rule + "]}"));
        HubObject object = hubObject(id, fields);
        ApiResource resource = resource(object.key().kind(), object.key().isNamespaced(), "cm");
        return MatchingPolicies.of(
                Fixtures.subject(object, resource, namespace), List.of(policy), DialectSet.builtIn());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {kinds: [configmap]}                        | ConfigMap/shop/a              | true
            {kinds: [CONFIGMAPS]}                       | ConfigMap/shop/a              | true
            {kinds: [CM]}                               | ConfigMap/shop/a              | true
            {kinds: [Secret]}                           | ConfigMap/shop/a              | false
            {apiGroup: ''}                              | ConfigMap/shop/a              | true
            {apiGroup: ''}                              | Deployment.apps/shop/a        | false
            {namespaces: [shop], names: [b]}            | ConfigMap/shop/a              | false
            {names: [b]}, {names: [a]}                  | ConfigMap/shop/a              | true
            {namespaces: [shop]}                        | Namespace//shop               | true
            {namespaces: [shop]}                        | PersistentVolume//shop        | false
            {namespaceSelector: {}}                     | PersistentVolume//a           | false
            {namespaceSelector: {matchLabels: {t: ns}}} | ConfigMap/shop/a              | true
            {namespaceSelector: {matchLabels: {t: own}}}| ConfigMap/shop/a              | false
            {namespaceSelector: {matchLabels: {t: own}}}| Namespace//shop               | true
            {selector: {matchLabels: {t: own}}}         | ConfigMap/shop/a              | true
            {kinds: [cm]}                               | ConfigMap/kube-system/a       | false
            {namespaceSelector: {}}                     | ConfigMap/kube-system/a       | false
            {namespaces: [kube-system]}                 | ConfigMap/kube-system/a       | true
            {namespaces: [kube-system]}                 | Namespace//kube-system        | false
            {namespaces: [drover-system]}               | Secret/drover-system/edge-1   | false
            {namespaces: [shop]}                        | ConfigMap/shop/kube-root-ca.crt | false
            {namespaces: [shop]}                        | ServiceAccount/shop/default   | false
            {namespaces: [default]}                     | Service/default/kubernetes    | false
            {names: [p]}                                | Propagation.drover.dev//p     | false
            {kinds: [cm]} | CustomResourceDefinition.apiextensions.k8s.io//propagations.drover.dev | false
            """)
    void rulesSelectWhatTheySay(String rule, String id, boolean isSelected) {
        HubObject namespace = hubObject("Namespace//shop", "metadata: {labels: {t: ns}}");
        MatchingPolicies selection = select(rule, id, "metadata: {labels: {t: own}}", namespace);
        assertThat(selection.matching()).hasSize(isSelected ? 1 : 0);
        assertThat(selection.unknown()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Secret/shop/a          | type: kubernetes.io/service-account-token
            Secret/shop/a          | type: helm.sh/release.v1
            Job.batch/shop/a       | metadata: {ownerReferences: [{controller: true}]}
            ConfigMap/shop/a       | metadata: {deletionTimestamp: now}
            Role.rbac.io/shop/a    | metadata: {labels: {kubernetes.io/bootstrapping: rbac-defaults}}
            """)
    void whatBelongsToOneClusterIsNeverSelected(String id, String fields) {
        assertThat(select("{namespaces: [shop]}", id, "{}", null).matching()).hasSize(1);
        assertThat(select("{namespaces: [shop]}", id, fields, null)).isEqualTo(MatchingPolicies.NONE);
    }

    @Test
    void anUncachedNamespaceGivesUnknownOnlyWhereItsLabelsCouldMatter() {
        String byLabel = "{namespaceSelector: {matchLabels: {a: b}}";
        assertThat(select(byLabel + "}", "ConfigMap/shop/a", "{}", null).unknown())
                .hasSize(1);
        assertThat(select(byLabel + ", names: [b]}", "ConfigMap/shop/a", "{}", null))
                .isEqualTo(MatchingPolicies.NONE);
        assertThat(select(byLabel + "}, {names: [a]}", "ConfigMap/shop/a", "{}", null)
                        .matching())
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {kinds: [Secret]}                          | YES
            {kinds: [cm], names: [b]}                  | YES
            {names: [b]}, {kinds: [CM]}                | NO
            {namespaceSelector: {matchLabels: {a: b}}} | UNKNOWN
            """)
    void anExceptionOutranksEveryRule(String exceptions, MatchResult expected) {
        Policy policy = Propagation.of(hubObject(
                "Propagation.drover.dev//p", "spec: {objects: [{names: [a]}], except: [" + exceptions + "]}"));
        HubObject object = hubObject("ConfigMap/shop/a", "{}");
        ApiResource resource = resource(object.key().kind(), true, "cm");
        SelectionCandidate candidate = Fixtures.subject(object, resource, null);

        assertThat(policy.selects(candidate)).isEqualTo(expected);
        assertThat(policy.mightSelect(resource)).isEqualTo(expected != MatchResult.NO);
        assertThat(policy.whySkipped(candidate).field().equals("except[1]")).isEqualTo(expected == MatchResult.NO);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {namespaces: [shop], kinds: [Secret]}            | shop        | objects[0].kinds
            {names: [b]}, {selector: {matchLabels: {a: b}}}  | shop        | objects[0].names, objects[1].selector
            {kinds: [cm], helmRelease: shop/web}             | shop        | objects[0].helmRelease
            {kinds: [cm]}                                    | kube-system | objects[0]
            """)
    void theSkipReasonOfAnObjectNamesTheFailingFieldOfEachRule(String rules, String namespace, String fields) {
        Policy policy = Propagation.of(hubObject("Propagation.drover.dev//p", "spec: {objects: [" + rules + "]}"));
        HubObject object = hubObject("ConfigMap/" + namespace + "/a", "{}");
        SelectionCandidate candidate =
                Fixtures.subject(object, resource(object.key().kind(), true, "cm"), null);

        assertThat(policy.selects(candidate)).isEqualTo(MatchResult.NO);
        assertThat(policy.whySkipped(candidate).field()).isEqualTo(fields);
    }
}
