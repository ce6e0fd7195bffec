package dev.drover.push;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.copy.DesiredState;
import dev.drover.kube.http.ApplyText;

/**
 * A copy as it is sent, but for the guard that is one edge's own. So it is written out once for a whole fleet.
 *
 * @param count the hub's counter, which it carries
 * @param rest the text from the first field of its metadata on
 */
public record ApplyBody(long count, String rest) {
    public static ApplyBody of(DesiredState.Put put, long count) {
        ObjectNode copy = put.stamped(count);
        JsonNode metadata = copy.remove("metadata");
        return new ApplyBody(
                count,
                ApplyText.of(Json.write(metadata).substring(1) + ","
                        + Json.write(copy).substring(1)));
    }

    /** The whole text, with these fields in its metadata too. There is at least one. */
    String guardedBy(ObjectNode guard) {
        String fields = ApplyText.of(Json.write(guard));
        return "{\"metadata\":" + fields.substring(0, fields.length() - 1) + "," + rest;
    }
}
