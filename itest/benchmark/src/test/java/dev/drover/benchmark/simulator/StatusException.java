package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.JsonBytes;
import io.vertx.core.buffer.Buffer;

/** An error response of a simulated edge, with the Status that a real server would send. */
final class StatusException extends RuntimeException {
    private final int code;
    private final ObjectNode status;

    StatusException(int code, String reason, String message) {
        super(message, null, false, false);
        this.code = code;
        this.status = JsonBytes.object()
                .put("kind", "Status")
                .put("apiVersion", "v1")
                .put("status", "Failure")
                .put("message", message)
                .put("reason", reason)
                .put("code", code);
    }

    static StatusException unknownResource() {
        return new StatusException(404, "NotFound", "the server could not find the requested resource");
    }

    static StatusException notFound(RequestPath address) {
        return about(address, 404, "NotFound", "not found");
    }

    static StatusException alreadyExists(RequestPath address) {
        return about(address, 409, "AlreadyExists", "already exists");
    }

    static StatusException conflict(RequestPath address, String precondition) {
        return about(address, 409, "Conflict", "does not have the " + precondition + " that the request names");
    }

    static StatusException uidMismatch(RequestPath address) {
        StatusException refusal = about(address, 422, "Invalid", "is invalid: metadata.uid: field is immutable");
        ObjectNode details = refusal.status
                .withObjectProperty("details")
                .put("kind", address.type().kind());
        details.putArray("causes")
                .addObject()
                .put("reason", "FieldValueInvalid")
                .put("field", "metadata.uid");
        return refusal;
    }

    private static StatusException about(RequestPath address, int code, String reason, String words) {
        SimulatedResource type = address.type();
        StatusException refusal =
                new StatusException(code, reason, type.plural() + " \"" + address.name() + "\" " + words);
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
        return Buffer.buffer(JsonBytes.bytes(status));
    }
}
