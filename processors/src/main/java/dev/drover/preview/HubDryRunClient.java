package dev.drover.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.fields.FieldSchema;
import dev.drover.kube.http.ApiPaths;
import dev.drover.kube.http.ApiRequest;
import dev.drover.kube.http.ApiResponse;
import dev.drover.kube.http.ApplyText;
import dev.drover.kube.http.KubeClient;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Asks the hub what it would store for one manifest, with its defaults and its validation. It stores nothing. */
final class HubDryRunClient {
    private static final String KUBECTL = "kubectl";
    private static final String CLIENT_SIDE = "kubectl-client-side-apply";

    /** Where an object is tried whose own Namespace is not on the hub yet. The second is for a name that is taken. */
    private static final List<String> STAND_INS = List.of("default", "kube-public");

    /** An object, and where the hub would keep it. */
    record Target(ApiResource resource, String version, ObjectNode object) {
        ObjectKey key() {
            return ObjectKey.of(object);
        }
    }

    private final KubeClient hub;
    private final Map<String, JsonNode> openApi = new ConcurrentHashMap<>();

    HubDryRunClient(KubeClient hub) {
        this.hub = hub;
    }

    ApiResponse create(Target target) {
        String collection = ApiPaths.collection(
                target.resource(), target.version(), target.key().namespace());
        return send("POST", collection, CLIENT_SIDE, "application/json", target.object());
    }

    /** The object in the answer has the stand-in's namespace. */
    ApiResponse createElsewhere(Target target) {
        ApiResponse response = null;
        for (String namespace : STAND_INS) {
            if (response == null || response.isConflict()) {
                ObjectNode moved = target.object().deepCopy();
                moved.withObjectProperty("metadata").put("namespace", namespace);
                response = create(new Target(target.resource(), target.version(), moved));
            }
        }
        return Objects.requireNonNull(response);
    }

    /** Applies it in the way that it was last applied. Empty if it is plain that nothing would change. */
    Optional<ApiResponse> apply(Target target, ObjectNode live, boolean isCustom) {
        String path = ApiPaths.object(target.resource(), target.version(), target.key());
        Optional<String> applier = serverSideManager(live);
        if (applier.isPresent()) {
            return Optional.of(send("PATCH", path, applier.get(), "application/apply-patch+yaml", target.object()));
        }
        ObjectNode patch = patch(target, live, isCustom ? FieldSchema.NONE : schema(target));
        String type = isCustom ? "application/merge-patch+json" : "application/strategic-merge-patch+json";
        if (patch.isEmpty()) {
            return Optional.empty();
        }
        ApiResponse response = send("PATCH", path, CLIENT_SIDE, type, patch);
        if (response.code() == 422 || response.code() == 500) {
            // Of a value of the wrong type, only the refusal of a create says which field has it.
            ApiResponse decoded = create(target);
            return Optional.of(decoded.code() == 400 ? decoded : response);
        }
        return Optional.of(response);
    }

    static ObjectNode patch(Target target, ObjectNode live, FieldSchema schema) {
        ObjectNode last = HubOverlayBuilder.withoutServersFields(lastApplied(live));
        ObjectNode manifest = target.object().deepCopy();
        manifest.withObjectProperty("metadata").withObjectProperty("annotations"); // kubectl's own is always there.
        ObjectNode stored = live.deepCopy();
        stored.withObjectProperty("metadata").withObjectProperty("annotations");
        return KubectlApplyPatch.of(last, manifest, stored, schema);
    }

    private static ObjectNode lastApplied(JsonNode live) {
        try {
            return Json.parse(Ownership.annotation(live, Ownership.LAST_APPLIED)) instanceof ObjectNode last
                    ? last
                    : Json.object();
        } catch (DroverException damaged) {
            return Json.object();
        }
    }

    /** The tool that applies the object server-side, if one does. A controller that owns a few fields is not that. */
    private static Optional<String> serverSideManager(JsonNode live) {
        List<JsonNode> entries = live.at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> !entry.has("subresource"))
                .toList();
        Predicate<JsonNode> applies = entry -> entry.path("operation").asText().equals("Apply");
        if (entries.stream()
                .anyMatch(applies.and(entry -> entry.path("manager").asText().equals(KUBECTL)))) {
            return Optional.of(KUBECTL);
        }
        return entries.stream()
                .max(Comparator.comparing(
                        entry -> Json.write(entry.path("fieldsV1")).length()))
                .filter(applies)
                .filter(entry -> lastApplied(live).isEmpty())
                .map(entry -> entry.path("manager").asText());
    }

    private FieldSchema schema(Target target) {
        Kind kind = target.resource().kind();
        String path = "/openapi/v3" + ApiPaths.groupVersion(kind.apiVersion(target.version()));
        return FieldSchema.of(
                openApi.computeIfAbsent(
                        path, same -> hub.send(ApiRequest.get(path)).join().orThrow()),
                kind);
    }

    private ApiResponse send(String method, String path, String manager, String type, JsonNode body) {
        boolean isApply = type.endsWith("yaml");
        String query = "?dryRun=All&fieldValidation=Strict&fieldManager=" + ApiPaths.escape(manager)
                + (isApply ? "&force=true" : "");
        ApiRequest read = ApiRequest.get(path);
        String text = isApply ? ApplyText.of(Json.write(body)) : Json.write(body);
        return hub.send(new ApiRequest(method, path + query, read.accept(), type, text, read.timeout()))
                .join();
    }
}
