package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A parsed JSONPath of a CustomTransform: the map keys that lead from an object's root to the field to remove. */
record FieldPath(List<String> names) {
    private static final Set<List<String>> IDENTITY = Set.of(
            List.of("apiVersion"),
            List.of("kind"),
            List.of("metadata"),
            List.of("metadata", "name"),
            List.of("metadata", "namespace"));

    FieldPath {
        names = List.copyOf(names);
        if (names.isEmpty()) {
            throw new DroverException("a path must name a field after the $");
        }
        if (IDENTITY.contains(names)) {
            throw new DroverException(String.join(".", names) + " identifies the object, so it cannot be removed");
        }
    }

    /** Reads {@code $} and one or more of {@code .name} or {@code ["JSON string"]}. */
    static FieldPath parse(String text) {
        if (!text.startsWith("$")) {
            throw new DroverException("a path must start with $");
        }
        List<String> names = new ArrayList<>();
        int at = 1;
        while (at < text.length()) {
            at = switch (text.charAt(at)) {
                case '.' -> readName(text, at + 1, names);
                case '[' -> readQuoted(text, at + 1, names);
                default ->
                    throw syntaxError("expected . or [", text, at, "write a key with other characters as [\"key\"]");
            };
        }
        return new FieldPath(names);
    }

    /** Does nothing if there is no such field. A parent that is left empty stays. */
    void removeFrom(ObjectNode copy) {
        JsonNode parent = copy;
        for (String name : names.subList(0, names.size() - 1)) {
            parent = parent.path(name);
        }
        if (parent instanceof ObjectNode object) {
            object.remove(names.get(names.size() - 1));
        }
    }

    private static int readName(String text, int start, List<String> names) {
        int end = start;
        while (end < text.length() && isNamePart(text.charAt(end), end == start)) {
            end++;
        }
        if (end == start) {
            throw syntaxError(
                    "expected a name", text, start, "it starts with a letter or _, and there are no wildcards");
        }
        names.add(text.substring(start, end));
        return end;
    }

    private static boolean isNamePart(char c, boolean isFirst) {
        return c >= 0x80 || c == '_' || Character.isLetter(c) || (!isFirst && Character.isDigit(c));
    }

    private static int readQuoted(String text, int start, List<String> names) {
        if (!text.startsWith("\"", start)) {
            throw syntaxError("expected \"", text, start, "there are no single quotes, indexes, wildcards or filters");
        }
        int end = start + 1;
        while (end < text.length() && text.charAt(end) != '"') {
            end += text.charAt(end) == '\\' ? 2 : 1;
        }
        JsonNode name = Json.tryParse(text.substring(start, Math.min(end + 1, text.length())));
        if (!name.isTextual()) {
            throw syntaxError("expected a JSON string", text, start, "check its escapes and its closing quote");
        }
        if (!text.startsWith("]", end + 1)) {
            throw syntaxError("expected ]", text, end + 1, "brackets hold one key");
        }
        names.add(name.textValue());
        return end + 2;
    }

    private static DroverException syntaxError(String cause, String text, int offset, String hint) {
        return new DroverException(cause + " at character " + (text.codePointCount(0, offset) + 1) + "; " + hint);
    }
}
