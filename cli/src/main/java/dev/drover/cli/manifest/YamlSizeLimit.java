package dev.drover.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectLimits;

/** How much the documents of one input may come to. A few YAML aliases can stand for billions of values. */
final class YamlSizeLimit {
    static final int MOST_DEPTH = ObjectLimits.MAX_DEPTH;
    static final int MOST_VALUES = 5_000_000;

    /** What aliases may repeat, in characters. Each value counts for some, however short. */
    private static final int MOST_REPEATED = 16 << 20;

    private static final int PER_VALUE = 16;

    private long values;
    private long repeated;

    /** Counts a value that is written out, and says whether there is room for it. */
    boolean admits(int depth) {
        return depth <= MOST_DEPTH && ++values <= MOST_VALUES;
    }

    /** Likewise for a value, with all that is in it, that an alias stands for. */
    boolean admitsRepeat(JsonNode value, int depth) {
        repeated += PER_VALUE + (value.isTextual() ? value.asText().length() : 0);
        value.fieldNames().forEachRemaining(name -> repeated += name.length());
        return depth <= MOST_DEPTH
                && repeated <= MOST_REPEATED
                && value.valueStream().allMatch(inner -> admitsRepeat(inner, depth + 1));
    }

    static DroverException exceeded(String where) {
        return new DroverException(where + ": the input nests more than " + MOST_DEPTH
                + " deep or has too many values or aliases; check that it is the right file");
    }
}
