package dev.drover.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.SyncOptions;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.kube.ApiResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResponseClassifierTest {
    private static final ObjectKey KEY = Fixtures.key("ConfigMap/shop/a");

    private static DesiredState.Put put(boolean recreates) {
        return new DesiredState.Put(
                CanonicalJson.EMPTY,
                "h",
                Fixtures.REFUSE,
                new DesiredState.Origin("u", List.of(), recreates),
                "v1",
                false,
                true);
    }

    @ParameterizedTest(name = "{0} answered {1} {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Create  | 409 | {} | NameTaken
            Update  | 409 | {} | Stale
            Update  | 422 | {"details": {"causes": [{"field": "metadata.uid"}]}} | Stale
            Create  | 500 | {"message": "failed to create typed patch object"} | REJECTED
            Create  | 403 | {} | FORBIDDEN
            Create  | 429 | {} | need=EDGE
            Create  | 0   | connection refused | NoResponse
            Create  | 504 | {} | NoResponse
            Update  | 422 | {"message": "data: Forbidden: field is immutable when immutable is set"} | REJECTED
            Replace | 422 | {"message": "data: Forbidden: field is immutable when immutable is set"} | Immutable
            Replace | 422 | {"message": "updates to statefulset spec for other fields are forbidden"} | Immutable
            Replace | 422 | {"message": "roleRef: Invalid value: cannot change roleRef"} | Immutable
            Replace | 422 | {"message": "data[not a key]: Invalid value"} | REJECTED
            Replace | 403 | {"message": "immutable in business hours"} | FORBIDDEN
            Vet     | 409 | {} | DryRunPassed
            Vet     | 422 | {"message": "field is immutable"} | REJECTED
            Create  | 404 | {"details": {"kind": "namespaces", "name": "shop"}} | need=NAMESPACE
            Inspect | 404 | {"details": {"kind": "configmaps", "name": "a"}} | Absent
            Inspect | 404 | 404 page not found | need=KIND
            """)
    void anAnswerIsReadForWhatItMeans(String call, int code, String body, String outcome) {
        Action.Call made =
                switch (call) {
                    case "Create" -> new Action.Create(put(false));
                    case "Update" -> new Action.Update(put(false), "u", null);
                    case "Replace" -> new Action.Update(put(true), "u", null);
                    case "Vet" -> new Action.DryRunCreate(put(true));
                    default -> new Action.Get();
                };
        assertThat(ResponseClassifier.read(KEY, made, new ApiResponse(code, body))
                        .toString())
                .contains(outcome);
    }

    private static RequestOutcome refusal(String spec, boolean omitsUnknownFields, int code, String status) {
        SyncOptions options =
                new SyncOptions(false, DeletionPolicy.DELETE, false, false, List.of(), omitsUnknownFields);
        DesiredState.Put put = Fixtures.put(Fixtures.object(KEY.id(), "spec: " + spec), options);
        return ResponseClassifier.read(
                KEY,
                new Action.Update(put, "u", null),
                new ApiResponse(code, Fixtures.yaml(status).toString()));
    }

    @Test
    void aRefusedFieldObstructsOnlyIfTheRenderLacksIt() {
        String status = "details: {causes: [{reason: FieldValueForbidden, field: spec.strategy.rollingUpdate}]}";
        assertThat(refusal("{strategy: {type: Recreate}}", false, 422, status))
                .isEqualTo(new RequestOutcome.FieldsConflict(List.of("/spec/strategy/rollingUpdate")));
        assertThat(refusal("{strategy: {type: Recreate, rollingUpdate: {}}}", false, 422, status))
                .isInstanceOf(RequestOutcome.Refused.class);
    }

    @Test
    void anUnknownFieldIsARefusalUnlessItMayBeLeftOut() {
        String status = "message: '.spec.a: field not declared in schema'";
        assertThat(refusal("{a: 1}", false, 500, status)).isInstanceOf(RequestOutcome.Refused.class);
        assertThat(refusal("{a: 1}", true, 500, status)).isInstanceOf(RequestOutcome.FieldsUnknown.class);
    }

    @Test
    void theObjectThatAServerQuotesForAFailedPatchIsLeftOut() {
        String status =
                "message: '\"\" is invalid: patch: Invalid value: \"map[a:\\\"hunter2\\\"]\": strict decoding error'";
        assertThat(((RequestOutcome.Refused) refusal("{a: 1}", false, 422, status))
                        .problem()
                        .message())
                .isEqualTo("strict decoding error");
    }

    @Test
    void theRefusalToDeleteASecretIsNotQuoted() {
        RequestOutcome outcome = ResponseClassifier.read(
                Fixtures.key("Secret/shop/a"),
                new Action.Delete("u", "7"),
                new ApiResponse(403, "{\"message\": \"hunter2\"}"));
        assertThat(outcome.toString()).contains("FORBIDDEN").doesNotContain("hunter2");
    }

    @Test
    void aCreateThatFoundNoConnectionIsKnownNotToHaveLanded() {
        ApiResponse unsent = new ApiResponse(0, "Connection refused", false);
        assertThat(ResponseClassifier.read(KEY, new Action.Create(put(false)), unsent))
                .isInstanceOf(RequestOutcome.PrerequisiteMissing.class);
    }
}
