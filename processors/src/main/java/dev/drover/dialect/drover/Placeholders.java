package dev.drover.dialect.drover;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.spi.OverrideContext;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the {@code ${edge.…}} placeholders in an object, and looks up one edge's values for only those. Edges that
 * agree on those values thus share a render, and a change to any other label renders nothing. Thread-safe.
 */
final class Placeholders {
    /** Matches the escape sequence, or a placeholder, whose name is then group 1. */
    static final Pattern PATTERN =
            Pattern.compile("\\$\\$\\{edge\\.|\\$\\{edge\\.(name|(?:labels|annotations|secret)\\.[-\\w./]{1,317})}");

    /** The prefix of a placeholder for a value from the edge's Secret. Such a value is looked up in base64. */
    static final String SECRET = "secret.";

    static final String CHANGE = "substitute";
    static final String VALUES = "values";

    /** The field that says, for each name that has no value, why it has none. */
    static final String MISSING = "lacks";

    private static final String ESCAPE = "";
    private static final Pattern ENCODED = Pattern.compile("\"([A-Za-z0-9+/]{8,}+={0,2})\"");

    private final Cache<CanonicalJson, Set<String>> namesByDocument = IdentityCaches.create();

    /** The change that substitutes in an object after the earlier changes. Empty if there is no placeholder. */
    Optional<CanonicalJson> lookUp(HubObject object, Stream<CanonicalJson> earlier, OverrideContext context) {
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
            if (!name.equals(ESCAPE) && (isSecret || !name.startsWith(SECRET))) {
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
                    .map(text -> new String(Base64.getDecoder().decode(text), StandardCharsets.ISO_8859_1));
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
}
