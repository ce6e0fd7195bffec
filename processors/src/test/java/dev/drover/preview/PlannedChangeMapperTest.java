package dev.drover.preview;

import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CopyKey;
import dev.drover.core.Json;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.SyncOptions;
import dev.drover.delivery.rules.Action;
import dev.drover.kube.ApiResponse;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PlannedChangeMapperTest {
    private static PlannedChange update(String id, String onEdge, String owned, String rendered, String... edgeOwned) {
        DesiredState.Put put = Fixtures.put(
                object(id, rendered),
                new SyncOptions(false, DeletionPolicy.DELETE, false, false, List.of(edgeOwned), false));
        ObjectNode live = object(id, onEdge);
        live.withObjectProperty("metadata")
                .putArray("managedFields")
                .add(yaml("{manager: drover, operation: Apply, fieldsV1: %s}".formatted(owned)));
        CopyState copy = new CopyIndex().track(new CopyKey("edge-1", Fixtures.key(id)), Fixtures.key(id));
        return new PlannedChangeMapper().of(put, new Action.Update(put, "uid", null), copy, () -> Optional.of(live));
    }

    @Test
    void whatOthersHaveAddedOnTheEdgeIsLeftOutAndWhatTheHubHasDroppedIsNot() {
        PlannedChange change = update(
                "Deployment.apps/shop/web",
                "spec: {paused: true, theirs: 1, containers: [{name: proxy}, {name: main, image: a, added: 1}]}",
                "{'f:spec': {'f:paused': {}, 'f:containers': {'k:{\"name\":\"main\"}': {'.': {}, 'f:name': {}}}}}",
                "spec: {containers: [{name: main, image: b}]}");

        assertThat(change.before().tree())
                .isEqualTo(yaml("spec: {paused: true, containers: [{name: main, image: a}]}"));
        assertThat(change.after().tree()).isEqualTo(yaml("spec: {containers: [{name: main, image: b}]}"));
    }

    @Test
    void fieldsThatAreLeftToTheEdgeAreLeftOut() {
        PlannedChange change = update(
                "Deployment.apps/shop/web",
                "spec: {replicas: 9, image: a}",
                "{'f:spec': {'f:image': {}}}",
                "spec: {replicas: 2, image: b}",
                "/spec/replicas");

        assertThat(change.before().tree()).isEqualTo(yaml("spec: {image: a}"));
        assertThat(change.after().tree()).isEqualTo(yaml("spec: {image: b}"));
    }

    @Test
    void aSecretShowsOnlyWhichOfItsValuesChange() {
        PlannedChange change =
                update("Secret/shop/db", """
                type: Opaque
                data: {same: YQ==, type: Yg==, gone: Yw==}
                metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2}}
                """, "{'f:data': {'f:gone': {}}, 'f:metadata': {'f:annotations': {}}}", """
                type: Opaque
                data: {same: YQ==, type: ZA==}
                metadata: {annotations: {copy: hunter3}, labels: {copy: hunter3}}
                """);

        assertThat(change.before().tree())
                .isEqualTo(yaml("{type: Opaque, data: {same: '***', type: '*** (before)', gone: '***'}}"));
        assertThat(change.after().tree()).isEqualTo(yaml("""
                type: Opaque
                data: {same: '***', type: '*** (after)'}
                metadata: {annotations: {copy: '***'}, labels: {copy: '***'}}
                """));
    }

    @Test
    void theHubsRefusalOfASecretIsDescribedWithoutQuotingTheHub() {
        ApiResponse response = new ApiResponse(422, Json.write(yaml("""
                message: 'patch: Invalid value: "map[data:hunter2]": strict decoding error: unknown field "dta"'
                details: {causes: [{field: patch}]}
                """)));

        assertThat(HubDryRunClient.describeRefusal(Fixtures.key("Secret/shop/db"), response))
                .contains("unknown field \"dta\"")
                .doesNotContain("hunter2");
        assertThat(HubDryRunClient.describeRefusal(Fixtures.key("ConfigMap/shop/db"), response))
                .isEqualTo("strict decoding error: unknown field \"dta\"");
    }
}
