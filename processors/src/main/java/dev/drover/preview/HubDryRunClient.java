package dev.drover.preview;

import static dev.drover.core.MessageText.firstFew;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.fields.FieldSchema;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ApplyText;
import dev.drover.kube.http.KubeClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Sends one manifest to the hub as a server-side dry run, to learn what the hub would store after defaulting and
 * validation. Several threads may call it at once.
 */
final class HubDryRunClient {
    private static final String CLIENT_SIDE_MANAGER = "kubectl-client-side-apply";

    /** A refused patch is quoted whole, ahead of the cause. */
    private static final Pattern QUOTED_PATCH =
            Pattern.compile("(?s)^.*?patch: Invalid value: \"(map\\[|\\{).*[]}]\": ");

    private static final Pattern UNKNOWN_FIELD = Pattern.compile("unknown field \"[\\w.]+\"");

    /** A manifest's object, with the resource and version under which the hub would store it. */
    record Target(ApiResource resource, String version, ObjectNode object) {
        ObjectKey key() {
            return ObjectKey.of(object);
        }

        Target with(ObjectNode other) {
            return new Target(resource, version, other);
        }

        Target movedTo(String namespace) {
            ObjectNode moved = object.deepCopy();
            moved.withObjectProperty("metadata").put("namespace", namespace);
            return with(moved);
        }
    }

    private final KubeClient hub;
    private final Map<String, JsonNode> openApi = new ConcurrentHashMap<>();

    HubDryRunClient(KubeClient hub) {
        this.hub = hub;
    }

    ApiResponse create(Target target) {
        String namespace = target.key().namespace();
        String collection = ApiPaths.collection(target.resource(), target.version(), namespace);
        return send("POST", collection, CLIENT_SIDE_MANAGER, "application/json", target.object(), false);
    }

    /**
     * For an object whose Namespace is not on the hub yet: tries the create in a built-in Namespace, or in a second if
     * the name is taken. The object in the answer has that namespace.
     */
    ApiResponse createInOtherNamespace(Target target) {
        ApiResponse response = create(target.movedTo("default"));
        return response.isConflict() ? create(target.movedTo("kube-public")) : response;
    }

    /** For an object that would be deleted and created again. The name is taken, so the dry run uses another. */
    ApiResponse recreate(Target target) {
        String standIn = "plan-" + UUID.randomUUID();
        ObjectNode renamed = target.object().deepCopy();
        renamed.withObjectProperty("metadata").put("name", standIn);
        ApiResponse response = create(target.with(renamed));
        String quoted = Json.write(renamed.textNode(target.key().name()));
        return new ApiResponse(
                response.code(),
                response.body().replace(standIn, quoted.substring(1, quoted.length() - 1)),
                response.wasSent());
    }

    ApiResponse applyServerSide(Target target, String manager, boolean isForced) {
        String path = ApiPaths.object(target.resource(), target.version(), target.key());
        return send("PATCH", path, manager, "application/apply-patch+yaml", target.object(), isForced);
    }

    /** Sends the three-way patch from the last manifest and the live object. Empty if that patch is empty. */
    Optional<ApiResponse> applyClientSide(Target target, ObjectNode last, ObjectNode live, boolean isCustom) {
        String path = ApiPaths.object(target.resource(), target.version(), target.key());
        ObjectNode patch = patch(target, last, live, isCustom ? FieldSchema.NONE : schema(target));
        String type = isCustom ? "application/merge-patch+json" : "application/strategic-merge-patch+json";
        if (patch.isEmpty()) {
            return Optional.empty();
        }
        ApiResponse response = send("PATCH", path, CLIENT_SIDE_MANAGER, type, patch, false);
        if (response.code() == 422 || response.code() == 500) {
            // Only a refused create names the field that has a value of the wrong type.
            ApiResponse decoded = create(target);
            return Optional.of(decoded.code() == 400 ? decoded : response);
        }
        return Optional.of(response);
    }

    static ObjectNode patch(Target target, ObjectNode lastApplied, ObjectNode live, FieldSchema schema) {
        ObjectNode last = HubOverlayBuilder.withoutServerFields(lastApplied.deepCopy());
        ObjectNode manifest = target.object().deepCopy();
        manifest.withObjectProperty("metadata").withObjectProperty("annotations"); // kubectl's own is always there.
        ObjectNode stored = live.deepCopy();
        stored.withObjectProperty("metadata").withObjectProperty("annotations");
        return KubectlApplyPatch.of(last, manifest, stored, schema);
    }

    private FieldSchema schema(Target target) {
        Kind kind = target.resource().kind();
        String path = "/openapi/v3" + ApiPaths.groupVersion(kind.apiVersion(target.version()));
        JsonNode document = openApi.computeIfAbsent(
                path, same -> hub.send(ApiRequest.get(path)).join().orThrow());
        return FieldSchema.of(document, kind);
    }

    private ApiResponse send(String method, String path, String manager, String type, JsonNode body, boolean isForced) {
        boolean isApply = type.endsWith("yaml");
        String query = "?dryRun=All&fieldValidation=Strict&fieldManager=" + ApiPaths.escape(manager)
                + (isForced ? "&force=true" : "");
        ApiRequest read = ApiRequest.get(path);
        String text = isApply ? ApplyText.of(Json.write(body)) : Json.write(body);
        return hub.send(new ApiRequest(method, path + query, read.accept(), type, text, read.timeout()))
                .join();
    }

    /** Words the hub's refusal as one line that is safe to print, since it quotes no value of a Secret. */
    static String describeRefusal(ObjectKey key, ApiResponse response) {
        if (!key.is(Kind.SECRET)) {
            return QUOTED_PATCH.matcher(response.message()).replaceFirst("");
        }
        // The hub may quote the values, old and new, in any encoding.
        List<String> faults = Stream.concat(
                        UNKNOWN_FIELD.matcher(response.message()).results().map(MatchResult::group),
                        response.json().at("/details/causes").findValuesAsText("field").stream()
                                .filter(field -> !field.equals("patch"))
                                .map(field -> "see " + field))
                .toList();
        String hint = response.code() == 403
                ? "a dry run takes the right to write it"
                : "each value must be text, and in data it must be base64";
        return (faults.isEmpty() ? hint : firstFew(faults)) + " (" + response
                + "; the hub's words are withheld, since they may quote the Secret)";
    }
}
