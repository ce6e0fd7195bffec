package dev.drover.kube;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.Optional;

/**
 * An API server's HTTP response, or the reason that there was none.
 *
 * @param code the HTTP status; 0 if there was no response, and then the body says why
 * @param wasSent false if there was no connection to send the request on, so that it certainly had no effect
 */
public record ApiResponse(int code, String body, boolean wasSent) {
    private static final JsonPointer VERSION = JsonPointer.compile("/metadata/resourceVersion");

    public ApiResponse(int code, String body) {
        this(code, body, true);
    }

    public static ApiResponse unsent(Throwable failure) {
        return new ApiResponse(0, ClientExceptions.describe(failure), false);
    }

    public static ApiResponse noResponse(Throwable failure) {
        return new ApiResponse(0, ClientExceptions.describe(failure));
    }

    /** A response that Drover makes up in the server's place. */
    public static ApiResponse of(int code, String message) {
        return new ApiResponse(code, Json.write(Json.object().put("message", message)));
    }

    public boolean isOk() {
        return code >= 200 && code < 300;
    }

    public boolean isNotFound() {
        return code == 404;
    }

    /** Whether the server says that this very object does not exist. An unserved kind gets a 404 too. */
    public boolean isAbsent(ObjectKey key) {
        JsonNode details = json().path("details");
        boolean isOfNamespace = details.path("kind").asText().equals("namespaces") && !details.has("group");
        return isNotFound()
                && details.path("name").asText().equals(key.name())
                && isOfNamespace == key.is(Kind.NAMESPACE);
    }

    public boolean isConflict() {
        return code == 409;
    }

    /** Whether the server did not judge the request itself: it is down, overloaded, or rejects the credentials. */
    public boolean isOutage() {
        return code == 0 || code == 401 || code == 429 || code > 501;
    }

    /** The body as JSON; a missing node where it is not JSON, as from a proxy. */
    public JsonNode json() {
        return ServerJson.tryParse(body);
    }

    /** The resourceVersion of the object in the body; empty if it has none. */
    public String resourceVersion() {
        return ServerJson.textAt(body, VERSION);
    }

    /** The object in a successful response. Any other response throws {@link RequestFailedException}. */
    public ObjectNode orThrow() {
        if (isOk() && json() instanceof ObjectNode object) {
            return object;
        }
        throw new RequestFailedException(this);
    }

    /** Like {@link #orThrow}, but empty if the object does not exist. */
    public Optional<ObjectNode> ifFound() {
        return isNotFound() ? Optional.empty() : Optional.of(orThrow());
    }

    /** Why the request failed, in the server's own words where it has any. */
    public String message() {
        if (code == 0) {
            return body;
        }
        return json().path("message").asText(isOk() ? ServerJson.NOT_KUBERNETES : "HTTP " + code);
    }

    /** Leaves the body out, since it may be a Secret. */
    @Override
    public String toString() {
        return "HTTP " + code;
    }
}
