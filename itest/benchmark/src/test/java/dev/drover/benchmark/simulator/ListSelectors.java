package dev.drover.benchmark.simulator;

import io.vertx.core.MultiMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Parses the label and field selectors of a list or watch request into a predicate. */
final class ListSelectors {
    /** A comma that is neither escaped nor inside a set of values. */
    private static final Pattern COMMA = Pattern.compile("(?<!\\\\),(?![^(]*\\))");

    private static final Pattern TERM = Pattern.compile("(!?)([\\w./-]+)\\s*(==|=|!=|in|notin)?\\s*\\(?(.*?)\\)?");

    private ListSelectors() {}

    static Predicate<StoredObject> of(RequestPath collection, MultiMap query) {
        String namespace = collection.namespace();
        Predicate<StoredObject> isInScope =
                object -> namespace.isEmpty() || object.address().namespace().equals(namespace);
        return isInScope
                .and(read(
                        query.get("labelSelector"),
                        (object, key) -> object.labels().get(key)))
                .and(read(query.get("fieldSelector"), ListSelectors::field));
    }

    /** Drover selects other fields only on pods, and a simulated edge has no pods. */
    private static String field(StoredObject object, String name) {
        return switch (name) {
            case "metadata.name" -> object.address().name();
            case "metadata.namespace" -> object.address().namespace();
            default -> "";
        };
    }

    private static Predicate<StoredObject> read(
            @Nullable String selector, BiFunction<StoredObject, String, String> lookUp) {
        return COMMA.splitAsStream(selector == null ? "" : selector)
                .filter(term -> !term.isBlank())
                .map(term -> term(term.strip(), lookUp))
                .reduce(object -> true, Predicate::and);
    }

    private static Predicate<StoredObject> term(String text, BiFunction<StoredObject, String, String> lookUp) {
        Matcher term = TERM.matcher(text);
        if (!term.matches()) {
            throw new StatusException(400, "BadRequest", "unable to parse requirement: " + text);
        }
        String key = term.group(2);
        String operator = term.group(3);
        if (operator == null) {
            boolean isWanted = term.group(1).isEmpty();
            return object -> (lookUp.apply(object, key) != null) == isWanted;
        }
        List<String> values = COMMA.splitAsStream(term.group(4))
                .map(value -> value.strip().replaceAll("\\\\(.)", "$1"))
                .collect(Collectors.toCollection(ArrayList::new));
        boolean isWanted = !operator.equals("!=") && !operator.equals("notin");
        return object -> values.contains(lookUp.apply(object, key)) == isWanted;
    }
}
