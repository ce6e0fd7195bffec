package dev.drover.mailbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** What the formats of a mailbox have in common. */
final class Ids {
    private static final Pattern KIND = Pattern.compile("[-.A-Za-z0-9]{1,320}");

    private Ids() {}

    /** Whether a server could have a kind of this name. */
    static boolean isPlausible(Kind kind) {
        return KIND.matcher(kind.toString()).matches();
    }

    static List<ObjectKey> read(JsonNode ids) {
        return Json.strings(ids).stream()
                .flatMap(id -> ObjectKey.parse(id).stream())
                .toList();
    }

    static ArrayNode write(Collection<ObjectKey> keys) {
        ArrayNode ids = Json.array();
        keys.forEach(key -> ids.add(key.id()));
        return ids;
    }

    /** Leaves out the fields that are false, 0 or empty, which is how an absent one is read. */
    static ObjectNode trimmed(ObjectNode fields) {
        return fields.removeIf(value -> Json.isHollow(value)
                || (value.isTextual() && value.asText().isEmpty())
                || ((value.isBoolean() || value.isNumber()) && value.asLong() == 0));
    }
}
