package dev.drover.dialect.drover;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.spi.OverrideContext;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the {@code ${edge.…}} placeholders in an object, and looks up one edge's values for only those. Edges that
 * agree on those values thus share a render, and a change to any other label renders nothing. Thread-safe.
 */
final class Placeholders {
    /** Matches the escape sequence, or a placeholder, whose name is then group 1. */
    private static final Pattern PATTERN =
            Pattern.compile("\\$\\$\\{edge\\.|\\$\\{edge\\.(name|(?:labels|annotations|secret)\\.[-\\w./]{1,317})}");

    /** The prefix of a placeholder for a value from the edge's Secret. Such a value is looked up in base64. */
    private static final String SECRET = "secret.";

    static final String CHANGE = "substitute";
    private static final String VALUES = "values";

    /** The field that says, for each name that has no value, why it has none. */
    private static final String MISSING = "lacks";

    private static final String ESCAPE = "";
    private static final Pattern ENCODED = Pattern.compile("\"([A-Za-z0-9+/]{8,}+={0,2})\"");

    private final Cache<CanonicalJson, Set<String>> namesByDocument = IdentityCaches.create();

    /** The change that substitutes in an object after the earlier changes. Empty if there is no placeholder. */
    Optional<CanonicalJson> lookUp(
            HubObject object, Stream<CanonicalJson> earlier, OverrideContext context, boolean mayReadSecrets) {
        boolean isSecret = object.key().is(Kind.SECRET);
        Set<String> names = new HashSet<>(namesIn(object.content(), isSecret));
        earlier.filter(change -> !change.text().startsWith("{\"" + CHANGE))
                .forEach(change -> names.addAll(namesIn(change, true)));
        if (names.isEmpty()) {
            return Optional.empty();
        }
        ObjectNode change = Json.object();
        ObjectNode lookedUp = change.putObject(CHANGE);
        ObjectNode values = lookedUp.putObject(VALUES);
        for (String name : names) {
            if (name.startsWith(SECRET) && !mayReadSecrets) {
                lookedUp.withObjectProperty(MISSING).put(name, "a TeamPropagation cannot read an edge's Secret");
            } else if (!name.equals(ESCAPE) && (isSecret || !name.startsWith(SECRET))) {
                Runnable reportMissing =
                        () -> lookedUp.withObjectProperty(MISSING).put(name, whyMissing(name, context));
                value(name, context).ifPresentOrElse(value -> values.put(name, value), reportMissing);
            }
        }
        return Optional.of(CanonicalJson.of(change));
    }

    private Set<String> namesIn(CanonicalJson document, boolean mayBeEncoded) {
        return namesByDocument.get(document, same -> {
            Stream<String> decoded = ENCODED.matcher(mayBeEncoded ? document.text() : "")
                    .results()
                    .map(match -> match.group(1))
                    .filter(text -> text.length() % 4 == 0)
                    .map(text -> new String(Base64.getDecoder().decode(text), ISO_8859_1));
            return Stream.concat(Stream.of(document.text()), decoded)
                    .flatMap(text -> PATTERN.matcher(text).results())
                    .map(match -> Objects.requireNonNullElse(match.group(1), ESCAPE))
                    .collect(Collectors.toUnmodifiableSet());
        });
    }

    private static Optional<String> value(String name, OverrideContext context) {
        String key = keyOf(name);
        if (name.startsWith(SECRET)) {
            return Optional.ofNullable(context.values())
                    .map(secret -> secret.at("/data").path(key).textValue());
        }
        EdgeClusterSpec edge = context.edge();
        Map<String, String> metadata = name.startsWith("labels.") ? edge.labels() : edge.annotations();
        return Optional.ofNullable(name.equals("name") ? edge.name() : metadata.get(key));
    }

    private static String whyMissing(String name, OverrideContext context) {
        if (!name.startsWith(SECRET)) {
            return "the EdgeCluster has no " + (name.startsWith("labels.") ? "label " : "annotation ") + keyOf(name);
        }
        boolean isAbsent = context.values() == null;
        Optional<ObjectKey> secret = context.edge().valuesSecret();
        return secret.map(key -> isAbsent ? "the hub has no " + key : key + " has no key " + keyOf(name))
                .orElse("the EdgeCluster has no valuesSecretName");
    }

    private static String keyOf(String name) {
        return name.substring(name.indexOf('.') + 1);
    }

    /** Replaces the placeholders in one copy, on one thread, with the values that {@link #lookUp} found. */
    static final class Expander {
        private final ObjectNode copy;
        private final boolean isSecret;

        /** A later override expands only the strings that were added since, so no value is expanded again. */
        private final Set<JsonNode> expanded = Collections.newSetFromMap(new IdentityHashMap<>());

        Expander(ObjectNode copy) {
            this.copy = copy;
            this.isSecret = ObjectKey.of(copy).is(Kind.SECRET);
        }

        void apply(JsonNode lookedUp) {
            copy.properties().forEach(part -> {
                UnaryOperator<String> expansion = text -> expand(text, lookedUp, false, UTF_8);
                if (isSecret && part.getKey().equals("data")) {
                    expansion = encoded -> expandEncoded(encoded, lookedUp);
                } else if (isSecret && part.getKey().equals("stringData")) {
                    expansion = text -> expand(text, lookedUp, true, UTF_8);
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
            return PATTERN.matcher(text)
                    .replaceAll(match -> Matcher.quoteReplacement(
                            match.group(1) == null ? match.group().substring(1) : valueOf.apply(match.group(1))));
        }

        private static byte[] value(String name, JsonNode lookedUp, boolean isConfidential) {
            boolean isFromSecret = name.startsWith(SECRET);
            if (isFromSecret && !isConfidential) {
                throw new DroverException("${edge." + name + "} may stand only in the data of a Secret");
            }
            String value = lookedUp.path(VALUES).path(name).textValue();
            if (value == null) {
                throw new DroverException("${edge." + name + "} has no value: "
                        + lookedUp.path(MISSING).path(name).asText());
            }
            return isFromSecret ? decode(value) : value.getBytes(UTF_8);
        }

        private static byte[] decode(String encoded) {
            try {
                return Base64.getDecoder().decode(encoded);
            } catch (IllegalArgumentException notBase64) {
                throw new DroverException(
                        "an earlier override has put text that is not base64 into data; use stringData");
            }
        }
    }
}
