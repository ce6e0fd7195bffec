package dev.drover.placement.rules;

import dev.drover.core.DroverException;
import dev.drover.core.LabelSelector;
import dev.drover.core.LabelSyntax;
import dev.drover.core.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and writes label selectors as kubectl's {@code -l} spells them. */
public final class LabelSelectorText {
    private static final Pattern REQUIREMENT = Pattern.compile("\\s*+(?:!\\s*+(?<absent>[-\\w./]++)|(?<key>[-\\w./]++)"
            + "(?:\\s++(?<set>in|notin)\\s*+\\((?<values>[^()]*+)\\)"
            + "|\\s*+(?<operator>==?|!=)\\s*+(?<value>[-\\w.]*+))?)"
            + "\\s*+(?:,(?!\\s*+$)|$)");

    private LabelSelectorText() {}

    /** Blank text selects everything. Throws a {@link DroverException} if the text is no selector. */
    public static LabelSelector parse(String text) {
        List<LabelSelector.Requirement> requirements = new ArrayList<>();
        String rest = text.strip();
        Matcher next = REQUIREMENT.matcher(rest);
        for (int at = 0; at < rest.length(); at = next.end()) {
            LabelSelector.Requirement requirement =
                    next.region(at, rest.length()).lookingAt() ? read(next) : null;
            if (requirement == null
                    || !LabelSyntax.isKey(requirement.key())
                    || !requirement.values().stream().allMatch(LabelSyntax::isValue)) {
                throw new DroverException("'" + MessageText.oneLine(text, 200)
                        + "' is not a label selector, such as region=eu or 'tier in (gold,silver),!test'");
            }
            requirements.add(requirement);
        }
        return new LabelSelector(List.copyOf(requirements));
    }

    private static LabelSelector.Requirement read(Matcher found) {
        String key = found.group("key");
        if (key == null) {
            return new LabelSelector.Requirement(found.group("absent"), "DoesNotExist", Set.of());
        }
        if (found.group("set") != null) {
            Set<String> values = Stream.of(found.group("values").split(",", -1))
                    .map(String::strip)
                    .collect(Collectors.toSet());
            return new LabelSelector.Requirement(key, found.group("set").equals("in") ? "In" : "NotIn", values);
        }
        String operator = found.group("operator");
        return operator == null
                ? new LabelSelector.Requirement(key, "Exists", Set.of())
                : new LabelSelector.Requirement(
                        key, operator.equals("!=") ? "NotIn" : "In", Set.of(found.group("value")));
    }

    public static String write(LabelSelector selector) {
        return selector.requirements().stream()
                .map(each -> switch (each.operator()) {
                    case "Exists" -> each.key();
                    case "DoesNotExist" -> "!" + each.key();
                    case "NotIn" -> each.key() + " notin (" + String.join(",", each.values()) + ")";
                    default -> each.key() + " in (" + String.join(",", each.values()) + ")";
                })
                .collect(Collectors.joining(","));
    }
}
