package dev.drover.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.Dialects;
import dev.drover.model.HubObject;
import dev.drover.model.Policy;
import dev.drover.model.Resource;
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
        "ConfigMap/kube-system/a, ours, true",
        "PersistentVolume//a, ours, true",
        "ConfigMap/drover-system/a, ours, false",
        "ConfigMap/shop/a, namesake, false",
        "Job.batch/shop/a, hook, true",
        "PersistentVolume//a, hook, true",
        "Job.batch/bar/a, hook, false",
        "Job.batch/shop/a, other hook, false",
        "ConfigMap/shop/a, labelled, false"
    })
    void aReleaseHasWhatHelmMarkedAndItsHooks(String id, String marks, boolean isSelected) {
        Policy policy = Propagation.of(
                Fixtures.hubObject("Propagation.drover.dev//p", "spec: {objects: [{helmRelease: shop/web}]}"));
        HubObject object = Fixtures.hubObject(id, "metadata: {" + MARKS.get(marks) + "}");
        Resource resource = Fixtures.resource(object.key().kind(), object.key().isNamespaced());
        assertThat(Selection.of(object, resource, null, List.of(policy), Dialects.builtIn())
                        .matching())
                .hasSize(isSelected ? 1 : 0);
    }
}
