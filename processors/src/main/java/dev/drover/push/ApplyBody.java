package dev.drover.push;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.copy.DesiredState;
import dev.drover.kube.ApplyText;

/**
 * The text of a server-side apply of a copy, without the preconditions, which differ between edges. So a copy is
 * serialised once for a whole fleet.
 *
 * @param epoch the hub's epoch, which the copy carries
 * @param rest the text from the first field of the copy's metadata on
 */
public record ApplyBody(long epoch, String rest) {
    public static ApplyBody of(DesiredState.Put put, long epoch) {
        ObjectNode copy = put.stamped(epoch);
        JsonNode metadata = copy.remove("metadata");
        String rest = Json.write(metadata).substring(1) + "," + Json.write(copy).substring(1);
        return new ApplyBody(epoch, ApplyText.of(rest));
    }

    /** The whole text, with these fields added to the metadata. There must be at least one field. */
    String withPreconditions(ObjectNode preconditions) {
        String fields = ApplyText.of(Json.write(preconditions));
        return "{\"metadata\":" + fields.substring(0, fields.length() - 1) + "," + rest;
    }
}
