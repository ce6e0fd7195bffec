package dev.drover.itest.scale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.buffer.Buffer;

/** An answer other than success, with the Status that a real server would send. */
final class Refusal extends RuntimeException {
    private final int code;
    private final ObjectNode status;

    Refusal(int code, String reason, String message) {
        super(message, null, false, false);
        this.code = code;
        this.status = Trees.object()
                .put("kind", "Status")
                .put("apiVersion", "v1")
                .put("status", "Failure")
                .put("message", message)
                .put("reason", reason)
                .put("code", code);
    }

    static Refusal unserved() {
        return new Refusal(404, "NotFound", "the server could not find the requested resource");
    }

    static Refusal absent(Address address) {
        return about(address, 404, "NotFound", "not found");
    }

    static Refusal taken(Address address) {
        return about(address, 409, "AlreadyExists", "already exists");
    }

    static Refusal conflict(Address address, String precondition) {
        return about(address, 409, "Conflict", "does not have the " + precondition + " that the request names");
    }

    static Refusal otherUid(Address address) {
        Refusal refusal = about(address, 422, "Invalid", "is invalid: metadata.uid: field is immutable");
        ObjectNode details = refusal.status
                .withObjectProperty("details")
                .put("kind", address.type().kind());
        details.putArray("causes")
                .addObject()
                .put("reason", "FieldValueInvalid")
                .put("field", "metadata.uid");
        return refusal;
    }

    private static Refusal about(Address address, int code, String reason, String words) {
        Type type = address.type();
        Refusal refusal = new Refusal(code, reason, type.plural() + " \"" + address.name() + "\" " + words);
        ObjectNode details =
                refusal.status.putObject("details").put("name", address.name()).put("kind", type.plural());
        if (!type.group().isEmpty()) {
            details.put("group", type.group());
        }
        return refusal;
    }

    int code() {
        return code;
    }

    Buffer body() {
        return Buffer.buffer(Trees.bytes(status));
    }
}
