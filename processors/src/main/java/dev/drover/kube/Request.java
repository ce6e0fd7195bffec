package dev.drover.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One request to an API server. Build its path with {@link ApiPaths}. */
public record Request(
        String method,
        String path,
        String accept,
        String contentType,
        @Nullable String body,
        Duration timeout) {
    private static final String JSON = "application/json";
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final String MANAGER = "fieldManager=" + Marks.MANAGER;

    public static Request get(String path) {
        return new Request("GET", path, JSON, JSON, null, TIMEOUT);
    }

    public static Request create(String collection, JsonNode object) {
        return new Request("POST", collection + "?" + MANAGER, JSON, JSON, Json.write(object), TIMEOUT);
    }

    /** A server-side apply that takes its fields from other managers, and that an unknown field fails. */
    public static Request apply(String path, JsonNode object) {
        return apply(path, ApplyText.of(Json.write(object)));
    }

    /** Likewise, of text that has been through {@link ApplyText}. */
    public static Request apply(String path, String body) {
        String query = "?" + MANAGER + "&force=true&fieldValidation=Strict";
        return new Request("PATCH", path + query, JSON, "application/apply-patch+yaml", body, TIMEOUT);
    }

    public static Request mergePatch(String path, JsonNode patch) {
        return patch(path, "application/merge-patch+json", patch);
    }

    public static Request jsonPatch(String path, JsonNode operations) {
        return patch(path, "application/json-patch+json", operations);
    }

    /** A create that stores nothing, and that an unknown field fails. */
    public static Request dryCreate(String collection, JsonNode object) {
        String query = "?" + MANAGER + "&dryRun=All&fieldValidation=Strict";
        return new Request("POST", collection + query, JSON, JSON, Json.write(object), TIMEOUT);
    }

    /** Deletes exactly the object that was seen, and lets the garbage collector take its children. */
    public static Request delete(String path, String uid, String resourceVersion) {
        return delete(path, Json.object().put("uid", uid).put("resourceVersion", resourceVersion));
    }

    /** Likewise, where only the version is known. */
    public static Request deleteVersion(String path, String resourceVersion) {
        return delete(path, Json.object().put("resourceVersion", resourceVersion));
    }

    /** Deletes whatever has the name. */
    public static Request delete(String path) {
        return delete(path, Json.object());
    }

    private static Request delete(String path, ObjectNode preconditions) {
        JsonNode options = Json.object().put("propagationPolicy", "Background").set("preconditions", preconditions);
        return new Request("DELETE", path, JSON, JSON, Json.write(options), TIMEOUT);
    }

    private static Request patch(String path, String contentType, JsonNode body) {
        return new Request("PATCH", path + "?" + MANAGER, JSON, contentType, Json.write(body), TIMEOUT);
    }

    public Request accepting(String mediaTypes) {
        return new Request(method, path, mediaTypes, contentType, body, timeout);
    }

    /** Asks for only the metadata of the object in the answer, which spares both sides the rest. */
    public Request forMetadata() {
        return accepting(JSON + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1," + JSON);
    }

    /** Asks for only the metadata of each object in a listing. */
    public Request forMetadataOfItems() {
        return accepting(JSON + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," + JSON);
    }

    /** The same write under another field manager. */
    public Request by(String manager) {
        String named = path.replace("?" + MANAGER, "?fieldManager=" + ApiPaths.escape(manager));
        return new Request(method, named, accept, contentType, body, timeout);
    }

    /** The same write, but that an unknown field fails it. */
    public Request strictly() {
        return new Request(method, path + "&fieldValidation=Strict", accept, contentType, body, timeout);
    }

    public Request within(Duration limit) {
        return new Request(method, path, accept, contentType, body, limit);
    }

    /** Leaves the body out, since it may be a Secret. */
    @Override
    public String toString() {
        return method + " " + path;
    }
}
