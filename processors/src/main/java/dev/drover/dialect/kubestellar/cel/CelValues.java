package dev.drover.dialect.kubestellar.cel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.cel.common.types.CelType;
import dev.cel.common.types.TypeType;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import dev.drover.core.Json;
import dev.drover.dialect.kubestellar.template.GoFloats;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Converts JSON to CEL values, and CEL values to the cells of a CombinedStatus. */
final class CelValues {
    static final Object NULL = NullValue.NULL_VALUE;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private CelValues() {}

    /** Keys are sorted, so that a macro over a map does not depend on the order they came in. */
    static Object fromJson(JsonNode value) {
        if (value.isObject()) {
            Stream<String> keys = value.propertyStream().map(Map.Entry::getKey);
            Map<String, Object> map = new LinkedHashMap<>();
            for (String key : keys.sorted().toList()) {
                map.put(key, fromJson(value.path(key)));
            }
            return map;
        }
        if (value.isArray()) {
            List<Object> list = new ArrayList<>();
            for (JsonNode item : value) {
                list.add(fromJson(item));
            }
            return list;
        }
        if (value.canConvertToExactIntegral() && value.canConvertToLong()) {
            return value.longValue();
        }
        if (value.isNumber()) {
            return value.doubleValue();
        }
        if (value.isBoolean()) {
            return value.booleanValue();
        }
        return value.isTextual() ? value.textValue() : NULL;
    }

    static ObjectNode cell(Object value) {
        ObjectNode cell = Json.object();
        if (value instanceof Number number) {
            String text = number instanceof Double real ? GoFloats.format(real) : number.toString();
            return cell.put("type", "Number").put("float", text);
        }
        JsonNode json = toJson(value);
        return switch (json.getNodeType()) {
            case STRING -> cell.put("type", "String").set("string", json);
            case BOOLEAN -> cell.put("type", "Bool").set("bool", json);
            case OBJECT -> cell.put("type", "Object").set("object", json);
            case ARRAY -> cell.put("type", "Array").set("array", json);
            default -> cell.put("type", "Null");
        };
    }

    /** A scalar as JSON knows it: a timestamp, duration, type or bytes becomes a string. */
    static Object plain(Object scalar) {
        if (scalar instanceof CelByteString bytes) {
            return Base64.getEncoder().encodeToString(bytes.toByteArray());
        }
        if (scalar instanceof Duration duration) {
            BigDecimal seconds =
                    BigDecimal.valueOf(duration.getSeconds()).add(BigDecimal.valueOf(duration.getNano(), 9));
            return seconds.stripTrailingZeros().toPlainString() + "s";
        }
        if (scalar instanceof CelType type) {
            return type instanceof TypeType outer ? outer.containingTypeName() : type.name();
        }
        boolean isPlain = scalar instanceof Number || scalar instanceof Boolean || scalar.equals(NULL);
        return isPlain ? scalar : scalar.toString();
    }

    /** Orders {@link #plain} values: null, then bools, numbers and strings. 1 and 1.0 are equal. */
    static int compareScalars(Object one, Object other) {
        if (one instanceof Number first && other instanceof Number second) {
            // Adding zero makes -0.0 and 0.0 one value.
            int roughly = Double.compare(first.doubleValue() + 0.0, second.doubleValue() + 0.0);
            boolean isDecided = roughly != 0 || (first instanceof Double && second instanceof Double);
            return isDecided ? roughly : exact(first).compareTo(exact(second));
        }
        int byType = Integer.compare(rank(one), rank(other));
        return byType != 0 ? byType : one.toString().compareTo(other.toString());
    }

    private static BigDecimal exact(Number number) {
        return number instanceof Double real ? new BigDecimal(real) : new BigDecimal(number.toString());
    }

    private static int rank(Object scalar) {
        if (scalar instanceof Boolean) {
            return 1;
        }
        if (scalar instanceof Number) {
            return 2;
        }
        return scalar instanceof String ? 3 : 0;
    }

    private static JsonNode toJson(Object value) {
        if (value instanceof Map<?, ?> map) {
            ObjectNode object = Json.object();
            map.forEach((key, item) -> object.set(plain(key).toString(), toJson(item)));
            return object;
        }
        if (value instanceof List<?> list) {
            ArrayNode array = Json.array();
            list.forEach(item -> array.add(toJson(item)));
            return array;
        }
        if (value instanceof Number number) {
            return numberToJson(number);
        }
        if (value instanceof Boolean truth) {
            return NODES.booleanNode(truth);
        }
        return value.equals(NULL) ? NODES.nullNode() : new TextNode(plain(value).toString());
    }

    /** The node that parsing the number's text would give, so that a result equals its stored form. */
    private static JsonNode numberToJson(Number number) {
        if (number instanceof Double real && !Double.isFinite(real)) {
            return NODES.textNode(GoFloats.format(real));
        }
        if (number instanceof Double real && (real != Math.rint(real) || Math.abs(real) >= 0x1p53)) {
            return NODES.numberNode(real);
        }
        BigInteger whole = exact(number).toBigInteger();
        if (whole.bitLength() < Integer.SIZE) {
            return NODES.numberNode(whole.intValue());
        }
        return whole.bitLength() < Long.SIZE ? NODES.numberNode(whole.longValue()) : NODES.numberNode(whole);
    }
}
