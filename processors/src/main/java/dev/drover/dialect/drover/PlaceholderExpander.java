package dev.drover.dialect.drover;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.stream.IntStream;

/** Replaces the {@code ${edge.…}} placeholders in one copy with the values that {@link Placeholders} looked up. */
final class PlaceholderExpander {
    private final ObjectNode copy;
    private final boolean isSecret;

    /** A later override expands only the strings that were added since, so no value is expanded again. */
    private final Set<JsonNode> expanded = Collections.newSetFromMap(new IdentityHashMap<>());

    PlaceholderExpander(ObjectNode copy) {
        this.copy = copy;
        this.isSecret = ObjectKey.of(copy).is(Kind.SECRET);
    }

    void apply(JsonNode lookedUp) {
        copy.properties().forEach(part -> {
            UnaryOperator<String> expansion = text -> expand(text, lookedUp, false, StandardCharsets.UTF_8);
            if (isSecret && part.getKey().equals("data")) {
                expansion = encoded -> expandEncoded(encoded, lookedUp);
            } else if (isSecret && part.getKey().equals("stringData")) {
                expansion = text -> expand(text, lookedUp, true, StandardCharsets.UTF_8);
            }
            part.setValue(visit(part.getValue(), expansion));
        });
    }

    private JsonNode visit(JsonNode value, UnaryOperator<String> expansion) {
        if (value.isTextual() && !expanded.contains(value)) {
            JsonNode result = new TextNode(expansion.apply(value.asText()));
            expanded.add(result);
            return result;
        }
        if (value instanceof ArrayNode list) {
            IntStream.range(0, list.size()).forEach(index -> list.set(index, visit(list.path(index), expansion)));
        }
        value.properties().forEach(field -> field.setValue(visit(field.getValue(), expansion)));
        return value;
    }

    /** One character for each byte, so that data which is not text stays as it is. */
    private static String expandEncoded(String encoded, JsonNode lookedUp) {
        String text = new String(decode(encoded), ISO_8859_1);
        String result = expand(text, lookedUp, true, ISO_8859_1);
        return result.equals(text) ? encoded : Base64.getEncoder().encodeToString(result.getBytes(ISO_8859_1));
    }

    private static String expand(String text, JsonNode lookedUp, boolean isConfidential, Charset charset) {
        Function<String, String> valueOf = name -> new String(value(name, lookedUp, isConfidential), charset);
        return Placeholders.PATTERN
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) == null ? match.group().substring(1) : valueOf.apply(match.group(1))));
    }

    private static byte[] value(String name, JsonNode lookedUp, boolean isConfidential) {
        boolean isFromSecret = name.startsWith(Placeholders.SECRET);
        if (isFromSecret && !isConfidential) {
            throw new DroverException("${edge." + name + "} may stand only in the data of a Secret");
        }
        String value = lookedUp.path(Placeholders.VALUES).path(name).textValue();
        if (value == null) {
            throw new DroverException("${edge." + name + "} has no value: "
                    + lookedUp.path(Placeholders.MISSING).path(name).asText());
        }
        return isFromSecret ? decode(value) : value.getBytes(StandardCharsets.UTF_8);
    }

    private static byte[] decode(String encoded) {
        try {
            return Base64.getDecoder().decode(encoded);
        } catch (IllegalArgumentException notBase64) {
            throw new DroverException("an earlier override has put text that is not base64 into data; use stringData");
        }
    }
}
