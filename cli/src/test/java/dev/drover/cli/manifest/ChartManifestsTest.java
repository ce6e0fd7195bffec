package dev.drover.cli.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.preview.InputManifest;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how the output of {@code helm template} is read. */
class ChartManifestsTest {
    private static List<InputManifest> read(String text) {
        return ManifestFiles.ofChart(new ByteArrayInputStream(text.getBytes(UTF_8)), false)
                .read(List.of(Path.of("-")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aSourceCommentHoldsUntilTheNext(String lineBreak) {
        String text = """
                \uFEFF---
                # Source: shop/crds/two.yaml
                ---
                # Source: https://example.com/upstream.yaml
                {apiVersion: v1, kind: A, metadata: {name: a}}
                ---
                {apiVersion: v1, kind: A, metadata: {name: b}}
                ---
                # Source: shop/templates/c.yaml
                {apiVersion: v1, kind: A, metadata: {name: c}}
                """;

        assertThat(read(text.replace("\n", lineBreak)))
                .extracting(InputManifest::chartFile)
                .containsExactly("shop/crds/two.yaml", "shop/crds/two.yaml", "shop/templates/c.yaml");
    }

    @Test
    void theLastValueOfARepeatedKeyCounts() {
        InputManifest manifest =
                read("apiVersion: v1\nkind: A\nmetadata: {name: a, name: b}").get(0);

        assertThat(manifest.object().tree().at("/metadata/name").asText()).isEqualTo("b");
    }

    @Test
    void onlyAHookMayHaveAGeneratedName() {
        String job = "{apiVersion: batch/v1, kind: Job, metadata: {generateName: migrate-, annotations: {%s: Sync}}}";
        InputManifest hook = read(job.formatted("argocd.argoproj.io/hook")).get(0);

        assertThat(hook.object().tree().at("/metadata/name").asText()).isEqualTo("migrate-xxxxx");
        assertThatThrownBy(() -> read(job.formatted("note"))).hasMessageContaining("it has no metadata.name");
    }

    @Test
    void aChartMayRenderNothingButHelmMustHavePrintedSomething() {
        assertThat(read("\n")).isEmpty();
        assertThatThrownBy(() -> read("")).hasMessageContaining("`helm template` has failed");
    }
}
