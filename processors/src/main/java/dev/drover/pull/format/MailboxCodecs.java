package dev.drover.pull.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiPaths;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** JSON helpers that the stored formats of a mailbox share. */
public final class MailboxCodecs {
    private static final Pattern KIND = Pattern.compile("[-.A-Za-z0-9]{1,320}");

    private static final int MAX_ID_LENGTH = 1000;

    private MailboxCodecs() {}

    /** An object with only its {@code apiVersion} and {@code kind}. */
    public static ObjectNode newObject(Kind kind, String version) {
        return Json.object().put("apiVersion", kind.apiVersion(version)).put("kind", kind.name());
    }

    /** Whether a server could have a kind of this name. */
    static boolean isValidKind(Kind kind) {
        return KIND.matcher(kind.toString()).matches();
    }

    /** Names from an agent get into statuses and logs, so a name that no object could have is ignored. */
    public static boolean isPossible(ObjectKey key) {
        return key.id().length() <= MAX_ID_LENGTH && isWellFormed(key);
    }

    static boolean isWellFormed(ObjectKey key) {
        return isValidKind(key.kind())
                && ApiPaths.isSegment(key.name())
                && !key.name().isEmpty();
    }

    public static List<ObjectKey> readKeys(JsonNode ids) {
        return Json.strings(ids).stream()
                .flatMap(id -> ObjectKey.parse(id).stream())
                .toList();
    }

    public static ArrayNode writeKeys(Collection<ObjectKey> keys) {
        ArrayNode ids = Json.array();
        keys.forEach(key -> ids.add(key.id()));
        return ids;
    }

    /** Leaves out the fields that are false, 0 or empty, since an absent field is read that way. */
    static ObjectNode withoutEmptyFields(ObjectNode fields) {
        return fields.removeIf(value -> Json.isEmpty(value)
                || (value.isTextual() && value.asText().isEmpty())
                || ((value.isBoolean() || value.isNumber()) && value.asLong() == 0));
    }
}
