package dev.drover.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/** Types a YAML scalar as kubectl does, by YAML 1.1: {@code yes} is true, and {@code 0644} is octal. */
final class YamlScalars {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> TRUE =
            Set.of("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE");
    private static final Set<String> FALSE =
            Set.of("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE");
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)|0[oO]?([0-7]+)|0[bB]([01]+)|(\\d+))");
    private static final List<Integer> RADIXES = List.of(16, 8, 2, 10);
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.\\d+|\\d+(\\.\\d*)?)([eE][-+]?\\d+)?");

    /** A longer scalar is taken as text without being parsed. */
    private static final int LONGEST_NUMBER = 100;

    private YamlScalars() {}

    static JsonNode of(ScalarEvent scalar) {
        String text = scalar.getValue();
        boolean isTyped = scalar.getTag()
                .map(tag -> tag.matches("tag:yaml.org,2002:(int|float|bool|null)"))
                .orElseGet(scalar::isPlain);
        if (!isTyped || text.length() > LONGEST_NUMBER) {
            return NODES.textNode(text);
        }
        if (NULL.contains(text)) {
            return NODES.nullNode();
        }
        if (TRUE.contains(text) || FALSE.contains(text)) {
            return NODES.booleanNode(TRUE.contains(text));
        }
        return text.startsWith("_") ? NODES.textNode(text) : number(text);
    }

    private static JsonNode number(String text) {
        String digits = text.replace("_", "");
        Matcher integer = INTEGER.matcher(digits);
        for (int form = 0; form < RADIXES.size() && integer.matches(); form++) {
            String magnitude = integer.group(form + 2);
            if (magnitude != null) {
                return NODES.numberNode(new BigInteger(integer.group(1) + magnitude, RADIXES.get(form)));
            }
        }
        double value = FLOAT.matcher(digits).matches() ? Double.parseDouble(digits) : Double.NaN;
        if (!Double.isFinite(value)) {
            return NODES.textNode(text);
        }
        return value == (long) value ? NODES.numberNode((long) value) : NODES.numberNode(value);
    }
}
