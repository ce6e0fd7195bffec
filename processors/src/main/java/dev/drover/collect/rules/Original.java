package dev.drover.collect.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectLimits;
import dev.drover.core.Problem;
import java.util.Optional;

/** What a fresh read of an edge, or the absence of any rule, shows about an object that may need a mirror. */
public sealed interface Original {
    /** The object exists and is to be collected. */
    record Wanted(CanonicalJson mirror, long bytes) implements Original {}

    /** The object is gone, or no rule matches it. */
    record Unwanted() implements Original {}

    /** A mirror stays as it is. There is no problem while a policy is only choosing its edges. */
    record Unknown(Optional<Problem> problem) implements Original {}

    /** Judges an object that the edge has just sent whole. */
    static Original of(MirrorKey key, JsonNode object, CollectDemand demand, MirrorFormat format) {
        if (ObjectLimits.Part.CONTENT.excessIn(object).isPresent()) {
            return new Unknown(Optional.of(CollectProblems.TOO_LARGE));
        }
        return switch (demand.test(object)) {
            case YES -> {
                JsonNode mirror = format.mirror(key, object);
                long bytes = MirrorFormat.sizeOf(mirror);
                yield bytes > MirrorLimits.MIRROR_BYTES
                        ? new Unknown(Optional.of(CollectProblems.TOO_LARGE))
                        : new Wanted(CanonicalJson.of(mirror), bytes);
            }
            case NO -> new Unwanted();
            case UNKNOWN -> new Unknown(Optional.empty());
        };
    }
}
