package dev.drover.dialect.drover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.MatchResult;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.spi.DialectSet;
import dev.drover.spi.HelmRecords;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks which objects a rule with {@code helmRelease} selects. */
class HelmReleaseTest {
    private static final Map<String, String> METADATA = Map.of(
            "ours", "annotations: {meta.helm.sh/release-name: web, meta.helm.sh/release-namespace: shop}",
            "namesake", "annotations: {meta.helm.sh/release-name: web, meta.helm.sh/release-namespace: bar}",
            "hook", "annotations: {helm.sh/hook: pre-install}, labels: {app.kubernetes.io/instance: web}",
            "other hook", "annotations: {helm.sh/hook: pre-install}, labels: {app.kubernetes.io/instance: db}",
            "labelled", "labels: {app.kubernetes.io/instance: web}");

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource({
        "ConfigMap/shop/a, ours, true",
        "ConfigMap/kube-system/a, ours, false",
        "ConfigMap/bar/a, ours, false",
        "Namespace//shop, ours, true",
        "Namespace//bar, ours, false",
        "PersistentVolume//a, ours, true",
        "ConfigMap/drover-system/a, ours, false",
        "ConfigMap/shop/a, namesake, false",
        "Job.batch/shop/a, hook, true",
        "PersistentVolume//a, hook, true",
        "Job.batch/bar/a, hook, false",
        "Job.batch/shop/a, other hook, false",
        "ConfigMap/shop/a, labelled, false"
    })
    void withoutARecordAReleaseHasWhatIsMarkedInItsNamespaceOrClusterScoped(
            String id, String metadata, boolean isSelected) {
        Policy policy = Propagation.of(
                Fixtures.hubObject("Propagation.drover.dev//p", "spec: {objects: [{helmRelease: shop/web}]}"));
        HubObject object = Fixtures.hubObject(id, "metadata: {" + METADATA.get(metadata) + "}");
        ApiResource resource =
                Fixtures.resource(object.key().kind(), object.key().isNamespaced());
        assertThat(MatchingPolicies.of(Fixtures.subject(object, resource, null), List.of(policy), DialectSet.builtIn())
                        .matching())
                .hasSize(isSelected ? 1 : 0);
    }

    @ParameterizedTest(name = "{0} {1} {2}")
    @CsvSource({
        "ConfigMap/kube-system/a, ours, LISTED, YES, YES",
        "ConfigMap/bar/a, ours, NOT_LISTED, NO, YES",
        "ConfigMap/bar/a, ours, UNCONFIRMED, NO, YES",
        "ConfigMap/bar/a, ours, LEFT_BEHIND, NO, YES",
        "ConfigMap/bar/a, ours, NOT_READ, UNKNOWN, YES",
        "ConfigMap/bar/a, namesake, LISTED, NO, NO",
        "Job.batch/bar/a, hook, LISTED, YES, YES",
        "Job.batch/bar/a, hook, UNCONFIRMED, NO, NO",
        "ConfigMap/bar/a, labelled, LISTED, NO, NO"
    })
    void inAnotherNamespaceARuleNeedsTheRecordAndAnExceptionOnlyTheAnnotations(
            String id, String metadata, HelmRecords.Answer answer, MatchResult asRule, MatchResult asException) {
        HubObject object = Fixtures.hubObject(id, "metadata: {" + METADATA.get(metadata) + "}");
        SelectionCandidate candidate = MatchingPolicies.candidate(
                object, Fixtures.resource(object.key().kind(), true), null, MatchResult.NO, (release, any) -> answer);
        ObjectRule rule = ObjectRule.of(Fixtures.yaml("helmRelease: shop/web"));

        assertThat(rule.test(candidate)).isEqualTo(asRule);
        assertThat(rule.testAsException(candidate)).isEqualTo(asException);
    }
}
