package dev.drover.monitor.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The fleet page's edge filter: kubectl's label selectors, in any letter case, with spaces or commas between
 * the terms. A lone word also matches part of a name, and {@code key=} matches any value. {@code selector.js} has the
 * same rules, for the fleets that the page filters by itself.
 */
public final class EdgeSelector {
    /** A space may follow an operator only if one precedes it, since {@code region= shop} is two terms. */
    private static final Pattern TERM = Pattern.compile("[\\s,]*+(?:!\\s*+(?<absent>[-\\w./]++)|(?<key>[-\\w./]++)"
            + "(?:\\s++(?<set>in|notin)\\s*+\\((?<values>[-\\w.,\\s]*+)\\)"
            + "|\\s*+(?<operator>==|!=|=)(?:(?<=\\s[=!]=|\\s=)\\s++)?(?<value>[-\\w.]*+)"
            + "|(?!\\s++(?:in|notin)(?:[\\s,]|$))))(?=[\\s,]|$)");

    private final List<BiPredicate<String, Map<String, String>>> terms;

    private EdgeSelector(List<BiPredicate<String, Map<String, String>>> terms) {
        this.terms = terms;
    }

    /** Empty if the text is malformed. */
    public static Optional<EdgeSelector> parse(String text) {
        List<BiPredicate<String, Map<String, String>>> terms = new ArrayList<>();
        String lowered = text.toLowerCase(Locale.ROOT);
        Matcher term = TERM.matcher(lowered);
        int end = 0;
        while (term.region(end, lowered.length()).lookingAt()) {
            terms.add(read(term));
            end = term.end();
        }
        return lowered.substring(end).matches("[\\s,]*") ? Optional.of(new EdgeSelector(terms)) : Optional.empty();
    }

    private static BiPredicate<String, Map<String, String>> read(Matcher term) {
        String key = term.group("key");
        if (key == null) {
            return hasLabel(term.group("absent"), any -> true).negate();
        }
        if (term.group("set") != null) {
            List<String> values = Stream.of(term.group("values").split(",", -1))
                    .map(String::strip)
                    .toList();
            BiPredicate<String, Map<String, String>> isIn = hasLabel(key, values::contains);
            return term.group("set").equals("in") ? isIn : isIn.negate();
        }
        if (term.group("operator") != null) {
            String wanted = term.group("value");
            BiPredicate<String, Map<String, String>> is =
                    hasLabel(key, value -> wanted.isEmpty() || value.equals(wanted));
            return term.group("operator").equals("!=") ? is.negate() : is;
        }
        return hasLabel(key, any -> true).or((name, labels) -> name.contains(key));
    }

    private static BiPredicate<String, Map<String, String>> hasLabel(String key, Predicate<String> value) {
        return (name, labels) -> labels.entrySet().stream()
                .anyMatch(label -> label.getKey().equalsIgnoreCase(key)
                        && value.test(label.getValue().toLowerCase(Locale.ROOT)));
    }

    public boolean matches(String name, Map<String, String> labels) {
        return terms.stream().allMatch(term -> term.test(name, labels));
    }
}
