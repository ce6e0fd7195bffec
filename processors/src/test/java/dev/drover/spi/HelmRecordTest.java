package dev.drover.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.ObjectKey;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Checks which objects are read from the record of a Helm release. */
class HelmRecordTest {
    @Test
    void aRecordListsDocumentsTheItemsOfListsAndHooks() {
        String manifest = """
                ---
                # Source: an empty template
                ---
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: a, namespace: x, labels: {twice: one, twice: two}}
                data:
                  nested: |
                    ---
                    {apiVersion: v1, kind: Secret, metadata: {name: quoted, namespace: x}}
                --- # a comment
                apiVersion: v1
                kind: List
                items:
                  - {apiVersion: apps/v1, kind: Deployment, metadata: &shared {name: b, namespace: y}}
                  - {apiVersion: v1, kind: Service, metadata: {<<: *shared, name: c}}
                  - {apiVersion: v1, kind: Namespace, metadata: {name: y, namespace: ignored}}
                """;
        String hook = "{apiVersion: batch/v1, kind: Job, metadata: {name: d, namespace: z}}";

        HelmRecord.Contents contents = new HelmRecord(manifest, List.of(hook)).contents();

        assertThat(contents.isComplete()).isTrue();
        assertThat(contents.objects())
                .map(ObjectKey::id)
                .containsExactlyInAnyOrder(
                        "ConfigMap/x/a", "Deployment.apps/y/b", "Service/y/c", "Namespace//y", "Job.batch/z/d");
    }

    @Test
    void aDocumentThatCannotBeReadLeavesTheOthersListed() {
        String good = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: x}}";
        for (String bad : List.of("{", "[".repeat(20_000))) {
            HelmRecord.Contents contents = new HelmRecord(bad + "\n---\n" + good, List.of()).contents();

            assertThat(contents.isComplete()).isFalse();
            assertThat(contents.objects()).map(ObjectKey::id).containsExactly("ConfigMap/x/a");
        }
    }
}
