package dev.drover.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectLimits;

/** Limits the depth and size of one input's YAML documents, since a few aliases can stand for billions of values. */
final class YamlSizeLimit {
    static final int MAX_DEPTH = ObjectLimits.MAX_DEPTH;
    static final int MAX_VALUES = 5_000_000;

    /** How many characters aliases may repeat. Each value also counts for a fixed amount, however short it is. */
    private static final int MAX_REPEATED = 16 << 20;

    private static final int PER_VALUE = 16;

    private long values;
    private long repeated;

    /** Counts a value that is written out, and returns whether the input is still within the limits. */
    boolean allows(int depth) {
        return depth <= MAX_DEPTH && ++values <= MAX_VALUES;
    }

    /** Counts the whole value that an alias stands for, and returns whether the input is still within the limits. */
    boolean allowsRepeat(JsonNode value, int depth) {
        repeated += PER_VALUE + (value.isTextual() ? value.asText().length() : 0);
        value.fieldNames().forEachRemaining(name -> repeated += name.length());
        return depth <= MAX_DEPTH
                && repeated <= MAX_REPEATED
                && value.valueStream().allMatch(inner -> allowsRepeat(inner, depth + 1));
    }

    static DroverException exceeded(String where) {
        return new DroverException(where + ": the input nests more than " + MAX_DEPTH
                + " deep or has too many values or aliases; check that it is the right file");
    }
}
