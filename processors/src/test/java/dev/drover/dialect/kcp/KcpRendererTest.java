package dev.drover.dialect.kcp;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.CopyRequest;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the labels and the spec-diff of a kcp Placement's copy. */
class KcpRendererTest {
    private static final SyncTargetNaming TARGET = SyncTargetNaming.of("ws", "a", "uid", false);
    private static final String SPEC = "spec: {replicas: 1, args: [x]}";

    private static ObjectNode copy(String fields, String key, String diff) {
        ObjectNode source = Fixtures.object("Deployment.apps/shop/web", fields);
        source.withObject("/metadata/annotations").put(KcpLabels.SPEC_DIFF + key, diff);
        ObjectNode copy = source.deepCopy();
        CopyRequest request =
                new CopyRequest(null, null, null, List.of(KcpRenderer.change(TARGET, ObjectKey.of(source))));
        KcpDialect dialect = new KcpDialect();
        dialect.removeMarkers(copy);
        dialect.render(copy, CanonicalJson.of(source), List.of(request, request));
        return copy;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [{"op": "replace", "path": "/replicas", "value": 3}] | {replicas: 3, args: [x]}
            [{"op": "add", "path": "/args/-", "value": "z"}]     | {replicas: 1, args: [x, z]}
            [{"op": "move", "from": "/args", "path": "/cmd"}]    | {replicas: 1, cmd: [x]}
            [{"op": "replace", "path": "", "value": {"a": 1}}]   | {a: 1}
            []                                                   | {replicas: 1, args: [x]}
            ` `                                                  | {replicas: 1, args: [x]}
            """)
    void aDiffIsRootedAtSpecAndAppliedOnceHoweverManyPlacementsWantTheCopy(String diff, String spec) {
        assertThat(copy(SPEC, TARGET.key(), diff).path("spec")).isEqualTo(yaml(spec));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            not a patch                                           | not a JSON list
            {"op": "remove", "path": "/args"}                     | not a JSON list
            [1]                                                   | operation 1 of its patch needs an op
            [{"op": "add", "path": "/a"}]                         | needs a value
            [{"op": "copy", "path": "/a"}]                        | needs a from
            [{"op": "remove", "path": "replicas"}]                | needs a path within spec
            [{"op": "remove", "path": "/spec/replicas"}]          | finds nothing at /spec/replicas
            [{"op": "test", "path": "/replicas", "value": 2}]     | finds another value
            [{"op": "replace", "path": "", "value": 1}]           | operation 1
            """)
    void aBadDiffNamesItsAnnotationAndTheError(String diff, String error) {
        assertThatThrownBy(() -> copy(SPEC, TARGET.key(), diff))
                .isInstanceOf(DroverException.class)
                .hasMessageContainingAll(KcpLabels.SPEC_DIFF + TARGET.key(), error);
    }

    @Test
    void aDiffPastTheLimitIsRefused() {
        String diff = Collections.nCopies(KcpRenderer.MAX_OPERATIONS + 1, "{}").toString();

        assertThatThrownBy(() -> copy(SPEC, TARGET.key(), diff)).hasMessageContaining("more than 1000");
    }

    @Test
    void aDiffDoesNothingForAnotherTargetOrWithoutASpec() {
        assertThat(copy(SPEC, "other", "bad").path("spec")).isEqualTo(yaml(SPEC).path("spec"));
        assertThat(copy("data: {a: b}", TARGET.key(), "bad").has("spec")).isFalse();
    }

    @Test
    void aCopyHasItsTargetsLabelAndNoneOfTheHubsMarkers() {
        ObjectNode copy = copy("""
                metadata:
                  labels: {app: web, state.workload.kcp.io/old: Sync, state.workload.kcp.io/held: ''}
                  annotations:
                    kcp.io/cluster: ws
                    kcp.io/cluster-note: mine
                    scheduling.kcp.io/placement: ''
                    deletion.internal.workload.kcp.io/old: then
                    finalizers.workload.kcp.io/old: a
                    diff.syncer.internal.kcp.io/old: '{}'
                    experimental.summarizing.workload.kcp.io: '[]'
                """, "old", "[]");

        assertThat(Json.stringMap(copy.at("/metadata/labels")))
                .isEqualTo(Map.of("app", "web", KcpLabels.ON_TARGET, TARGET.key()));
        assertThat(copy.at("/metadata/annotations")).isEqualTo(yaml("kcp.io/cluster-note: mine"));
    }
}
