package dev.drover.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.Dialects;
import dev.drover.model.HelmRecords;
import dev.drover.model.HubObject;
import dev.drover.model.Match;
import dev.drover.model.Policy;
import dev.drover.model.Resource;
import dev.drover.model.Subject;
import dev.drover.placement.Selection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HelmReleaseTest {
    private static final Map<String, String> MARKS = Map.of(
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
            String id, String marks, boolean isSelected) {
        Policy policy = Propagation.of(
                Fixtures.hubObject("Propagation.drover.dev//p", "spec: {objects: [{helmRelease: shop/web}]}"));
        HubObject object = Fixtures.hubObject(id, "metadata: {" + MARKS.get(marks) + "}");
        Resource resource = Fixtures.resource(object.key().kind(), object.key().isNamespaced());
        assertThat(Selection.of(Fixtures.subject(object, resource, null), List.of(policy), Dialects.builtIn())
                        .matching())
                .hasSize(isSelected ? 1 : 0);
    }

    @ParameterizedTest(name = "{0} {1} {2}")
    @CsvSource({
        "ConfigMap/kube-system/a, ours, LISTED, YES, YES",
        "ConfigMap/bar/a, ours, NOT_LISTED, NO, YES",
        "ConfigMap/bar/a, ours, UNCONFIRMED, NO, YES",
        "ConfigMap/bar/a, ours, NOT_READ, UNKNOWN, YES",
        "ConfigMap/bar/a, namesake, LISTED, NO, NO",
        "Job.batch/bar/a, hook, LISTED, YES, YES",
        "Job.batch/bar/a, hook, UNCONFIRMED, NO, NO",
        "ConfigMap/bar/a, labelled, LISTED, NO, NO"
    })
    void inAnotherNamespaceARuleNeedsTheRecordAndAnExceptionOnlyTheAnnotations(
            String id, String marks, HelmRecords.Answer answer, Match asRule, Match asException) {
        HubObject object = Fixtures.hubObject(id, "metadata: {" + MARKS.get(marks) + "}");
        Subject subject =
                Selection.subject(object, Fixtures.resource(object.key().kind(), true), null, (release, any) -> answer);
        Rule rule = Rule.of(Fixtures.yaml("helmRelease: shop/web"));

        assertThat(rule.test(subject)).isEqualTo(asRule);
        assertThat(rule.testAsException(subject)).isEqualTo(asException);
    }
}
