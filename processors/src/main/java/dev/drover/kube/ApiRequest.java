package dev.drover.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request to an API server, with a factory for each Kubernetes verb. {@link ApiPaths} builds paths.
 *
 * @param user the user to impersonate, in place of any that the kubeconfig names
 */
public record ApiRequest(
        String method,
        String path,
        String accept,
        String contentType,
        @Nullable String body,
        Duration timeout,
        Optional<String> user) {
    private static final String JSON = "application/json";
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final String MANAGER = "fieldManager=" + Ownership.MANAGER;

    public ApiRequest(
            String method, String path, String accept, String contentType, @Nullable String body, Duration timeout) {
        this(method, path, accept, contentType, body, timeout, Optional.empty());
    }

    public static ApiRequest get(String path) {
        return new ApiRequest("GET", path, JSON, JSON, null, TIMEOUT);
    }

    public static ApiRequest create(String collection, JsonNode object) {
        return new ApiRequest("POST", collection + "?" + MANAGER, JSON, JSON, Json.write(object), TIMEOUT);
    }

    /** A server-side apply that forces conflicts and fails on an unknown field. */
    public static ApiRequest apply(String path, JsonNode object) {
        return apply(path, ApplyText.of(Json.write(object)));
    }

    /** A forced, strict server-side apply of text that {@link ApplyText} has prepared. */
    public static ApiRequest apply(String path, String body) {
        String query = "?" + MANAGER + "&force=true&fieldValidation=Strict";
        return new ApiRequest("PATCH", path + query, JSON, "application/apply-patch+yaml", body, TIMEOUT);
    }

    public static ApiRequest mergePatch(String path, JsonNode patch) {
        return patch(path, "application/merge-patch+json", patch);
    }

    public static ApiRequest jsonPatch(String path, JsonNode operations) {
        return patch(path, "application/json-patch+json", operations);
    }

    /** A dry-run create that fails on an unknown field. */
    public static ApiRequest dryCreate(String collection, JsonNode object) {
        String query = "?" + MANAGER + "&dryRun=All&fieldValidation=Strict";
        return new ApiRequest("POST", collection + query, JSON, JSON, Json.write(object), TIMEOUT);
    }

    /** Deletes the object only if its UID and resourceVersion match. The garbage collector deletes its dependents. */
    public static ApiRequest delete(String path, String uid, String resourceVersion) {
        return delete(path, Json.object().put("uid", uid).put("resourceVersion", resourceVersion));
    }

    /** Deletes the object only if its resourceVersion matches. */
    public static ApiRequest deleteVersion(String path, String resourceVersion) {
        return delete(path, Json.object().put("resourceVersion", resourceVersion));
    }

    /** Deletes the object without preconditions. */
    public static ApiRequest delete(String path) {
        return delete(path, Json.object());
    }

    private static ApiRequest delete(String path, ObjectNode preconditions) {
        JsonNode options = Json.object().put("propagationPolicy", "Background").set("preconditions", preconditions);
        return new ApiRequest("DELETE", path, JSON, JSON, Json.write(options), TIMEOUT);
    }

    private static ApiRequest patch(String path, String contentType, JsonNode body) {
        return new ApiRequest("PATCH", path + "?" + MANAGER, JSON, contentType, Json.write(body), TIMEOUT);
    }

    public boolean isRead() {
        return method.equals("GET");
    }

    public ApiRequest accepting(String mediaTypes) {
        return new ApiRequest(method, path, mediaTypes, contentType, body, timeout, user);
    }

    /** Asks for only the object's metadata in the response, which saves both sides work. */
    public ApiRequest forMetadata() {
        return accepting(JSON + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1," + JSON);
    }

    /** Asks for only the metadata of each object in a list. */
    public ApiRequest forMetadataOfItems() {
        return accepting(JSON + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," + JSON);
    }

    /** The same write under another field manager. */
    public ApiRequest withFieldManager(String manager) {
        String named = path.replace("?" + MANAGER, "?fieldManager=" + ApiPaths.escape(manager));
        return new ApiRequest(method, named, accept, contentType, body, timeout, user);
    }

    /** The same write, but failing on an unknown field. */
    public ApiRequest withStrictValidation() {
        return new ApiRequest(method, path + "&fieldValidation=Strict", accept, contentType, body, timeout, user);
    }

    /** The same request, to a server that a proxy serves under this path. */
    public ApiRequest under(String root) {
        return new ApiRequest(method, root + path, accept, contentType, body, timeout, user);
    }

    public ApiRequest withTimeout(Duration limit) {
        return new ApiRequest(method, path, accept, contentType, body, limit, user);
    }

    /** The same request, which the server authorizes for another user, if one is given. */
    public ApiRequest as(Optional<String> other) {
        return new ApiRequest(method, path, accept, contentType, body, timeout, other);
    }

    /** Leaves the body out, since it may be a Secret. */
    @Override
    public String toString() {
        return method + " " + path;
    }
}
