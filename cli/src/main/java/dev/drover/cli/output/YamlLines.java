package dev.drover.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders an object as lines of YAML for {@link ObjectDiff}. Each line knows the line that it is nested under. */
final class YamlLines {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z/_][-\\w./@+=]*+(:[-\\w./@+=]++)*+");
    private static final Pattern KEYWORD = Pattern.compile("(?i)y|n|yes|no|on|off|true|false|null");

    /** With its name first, the first line of a list's item says which item it is. */
    private static final Comparator<String> FIELDS =
            Comparator.comparing((String name) -> !name.equals("name")).thenComparing(Comparator.naturalOrder());

    /**
     * Lines are equal only under equal parents, so that a diff cannot pair those of different fields.
     *
     * @param path a hash of the text and the parents' texts, so that a comparison need not climb a deep object
     */
    record Line(String text, @Nullable Line parent, String path) {
        Line(String text, @Nullable Line parent) {
            this(text, parent, new CanonicalJson((parent == null ? "" : parent.path) + "\n" + text).hash());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Line line && path.equals(line.path);
        }

        @Override
        public int hashCode() {
            return path.hashCode();
        }
    }

    private final List<Line> lines = new ArrayList<>();

    private YamlLines() {}

    static List<Line> of(JsonNode object) {
        YamlLines rendered = new YamlLines();
        rendered.fields(object, "", null);
        return rendered.lines;
    }

    private void fields(JsonNode map, String indent, @Nullable Line parent) {
        names(map).forEach(name -> value(indent + text(name) + ":", map.path(name), indent + "  ", parent));
    }

    private Line value(String lead, JsonNode value, String indent, @Nullable Line parent) {
        if (value.isTextual() && value.asText().contains("\n")) {
            Line head = add(lead + (value.asText().endsWith("\n") ? " |" : " |-"), parent);
            Stream.of(value.asText().replaceFirst("\n\\z", "").split("\n", -1))
                    .forEach(line -> add(indent + line, head));
            return head;
        }
        if (value.isEmpty()) {
            return add(lead + " " + scalar(value), parent);
        }
        Line head = add(lead, parent);
        if (value.isObject()) {
            fields(value, indent, head);
        } else {
            value.forEach(item -> item(item, indent, head));
        }
        return head;
    }

    private void item(JsonNode item, String indent, Line list) {
        if (!item.isObject() || item.isEmpty()) {
            value(indent + "-", item, indent + "  ", list);
            return;
        }
        String first = names(item).get(0);
        Line head = value(indent + "- " + text(first) + ":", item.path(first), indent + "    ", list);
        fields(item.<ObjectNode>deepCopy().without(first), indent + "  ", head);
    }

    private Line add(String text, @Nullable Line parent) {
        Line line = new Line(text, parent);
        lines.add(line);
        return line;
    }

    private static List<String> names(JsonNode map) {
        return map.propertyStream().map(Map.Entry::getKey).sorted(FIELDS).toList();
    }

    private static String scalar(JsonNode value) {
        return value.isTextual() ? text(value.asText()) : Json.write(value);
    }

    private static String text(String text) {
        boolean isPlain = text.startsWith("***")
                || (PLAIN.matcher(text).matches() && !KEYWORD.matcher(text).matches());
        return isPlain ? text : Json.write(Json.array().textNode(text));
    }
}
