package dev.drover.itest.delivery;

import dev.drover.itest.support.FleetTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests that a policy means the same after a plain {@code kubectl apply} as after a server-side apply. */
class ClientSideApplyIT extends FleetTestBase {
    @Test
    void aNullInAMergeRemovesTheFieldWhenThePolicyIsCreatedAndWhenItIsChanged(@TempDir Path folder) throws IOException {
        String manifest = """
                apiVersion: drover.dev/v1alpha1
                kind: Propagation
                metadata: {name: %s}
                spec:
                  clusters: {selector: {}}
                  objects: [%s]
                  overrides: [{objects: {kinds: [ConfigMap]}, merge: {data: {%s: null}}}]
                """;
        hub.apply(settings, "data: {a: x, b: x}");
        Path file = folder.resolve("policy.yaml");
        hub.kubectl("apply", "-f", Files.writeString(file, manifest.formatted(ns, wholeNamespace, "a")))
                .orFail();
        awaitField(edge1, settings, "/data", "{b: x}");
        hub.kubectl("apply", "-f", Files.writeString(file, manifest.formatted(ns, wholeNamespace, "b")))
                .orFail();
        awaitField(edge1, settings, "/data", "{a: x}");
    }
}
