package dev.drover.render.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.SyncOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RestartRulesTest {
    private static final ObjectKey SETTINGS = new ObjectKey(Kind.CONFIG_MAP, "shop", "settings");
    private static final ObjectKey PASSWORD = new ObjectKey(Kind.SECRET, "shop", "password");
    private static final String POD = "{'containers': [{'envFrom': [{'configMapRef': {'name': 'settings'}}]}]}";
    private static final String TEMPLATE = "{'template': {'spec': " + POD + "}}";
    private static final Optional<String> NONE = Optional.empty();

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    private static DesiredState.Put put(String apiVersion, String kind, String spec) {
        String object =
                "{'apiVersion': '%s', 'kind': '%s', 'metadata': {'namespace': 'shop', 'name': 'x'}, 'spec': %s}";
        return new DesiredState.Put(
                CanonicalJson.of(json(object.formatted(apiVersion, kind, spec))),
                "plain",
                new SyncOptions(false, DeletionPolicy.DELETE, false, false),
                new DesiredState.Origin("uid", List.of(), false),
                "v1",
                apiVersion.startsWith("example.com"),
                true);
    }

    private static List<ObjectKey> settingsOf(String apiVersion, String kind, String spec, String specSchema) {
        String crd =
                "{'spec': {'versions': [{'name': 'v1', 'schema': {'openAPIV3Schema': {'properties': {'spec': %s}}}}]}}";
        return RestartTemplates.of(put(apiVersion, kind, spec), json(crd.formatted(specSchema)))
                .settings();
    }

    @Test
    void onlyTemplatesWhoseChangeRestartsPodsCount() {
        String open = "{'x-kubernetes-preserve-unknown-fields': true}";
        assertThat(settingsOf("apps/v1", "DaemonSet", TEMPLATE, "{}")).containsExactly(SETTINGS);
        assertThat(settingsOf("example.com/v1", "App", "{'parts': [" + TEMPLATE + "]}", open))
                .containsExactly(SETTINGS);
        assertThat(settingsOf("batch/v1", "Job", TEMPLATE, "{}")).isEmpty();
        assertThat(settingsOf("batch/v1", "CronJob", "{'jobTemplate': {'spec': " + TEMPLATE + "}}", "{}"))
                .isEmpty();
        assertThat(settingsOf("v1", "Pod", POD, "{}")).isEmpty();
        assertThat(settingsOf("example.com/v1", "TrainingJob", TEMPLATE, open)).isEmpty();
        String once = TEMPLATE.replace("{'containers'", "{'restartPolicy': 'Never', 'containers'");
        assertThat(settingsOf("example.com/v1", "Batch", once, open)).isEmpty();
    }

    @Test
    void aCustomTemplateCountsOnlyIfItsSchemaAllowsAnnotations() {
        String schema = "{'properties': {'template': {'properties': {'metadata': %s}}}}";
        String annotations = "{'properties': {'annotations': {'additionalProperties': {'type': 'string'}}}}";
        assertThat(settingsOf("example.com/v1", "App", TEMPLATE, schema.formatted(annotations)))
                .hasSize(1);
        assertThat(settingsOf("example.com/v1", "App", TEMPLATE, schema.formatted("{'type': 'object'}")))
                .isEmpty();
    }

    @Test
    void theHashCoversTheDigestsAsItCoversAnyOtherField() {
        DesiredState.Put plain = put("apps/v1", "Deployment", TEMPLATE.replaceFirst("\\{", "{'replicas': 2, "));
        RestartTemplates templates = RestartTemplates.of(plain, Json.object());
        DesiredState.Put first = templates.annotate(plain, Map.of(SETTINGS, "1"));
        assertThat(first.hash())
                .isEqualTo(first.hashWithReplicas(2))
                .isNotEqualTo(templates.annotate(plain, Map.of(SETTINGS, "2")).hash());
        assertThat(RestartTemplates.annotationFor(new ObjectKey(Kind.SECRET, "shop", "x".repeat(253))))
                .matches("secret\\.drover\\.dev/\\w{63}");
    }

    /** Pod templates carry these digests, so a release that changed one would restart workloads. */
    @Test
    void aSecretsDigestDependsOnTheKeyAndOnItsNameAndNeverChanges() {
        assertThat(SettingDigests.of(PASSWORD, "hash", () -> Optional.of("key")))
                .isEqualTo("23824840dcc9f605")
                .isNotEqualTo(SettingDigests.of(PASSWORD, "hash", () -> Optional.of("other")))
                .isNotEqualTo(SettingDigests.of(PASSWORD.withNamespace("other"), "hash", () -> Optional.of("key")));
    }

    @Test
    void aDigestChangesOnlyWhenTheEdgeIsKnownToHoldOtherData() {
        Optional<String> old = Optional.of("old");
        Optional<String> next = Optional.of("next");
        Optional<String> copy = Optional.of("copy");
        assertThat(SettingDigests.choose(new SettingDigests.Facts(old, next, copy, NONE, NONE)))
                .isEqualTo(next);
        assertThat(SettingDigests.choose(new SettingDigests.Facts(old, NONE, copy, NONE, NONE)))
                .as("held as it is")
                .isEqualTo(old);
        assertThat(SettingDigests.choose(new SettingDigests.Facts(old, NONE, NONE, NONE, NONE)))
                .as("withdrawn")
                .isEqualTo(old);
        assertThat(SettingDigests.choose(new SettingDigests.Facts(copy, next, copy, NONE, NONE)))
                .as("the data of the same copy has become known")
                .isEqualTo(copy);
    }
}
