package dev.drover.forecast;

import dev.drover.kube.Reply;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Text;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts the hub's refusal of a manifest into a line that may be shown. */
final class Refusals {
    /** A refused patch is quoted whole, ahead of the cause. */
    private static final Pattern QUOTED_PATCH =
            Pattern.compile("(?s)^.*?patch: Invalid value: \"(map\\[|\\{).*[]}]\": ");

    private static final Pattern UNKNOWN_FIELD = Pattern.compile("unknown field \"[\\w.]+\"");

    private Refusals() {}

    static String describe(ObjectKey key, Reply reply) {
        if (!key.is(Kind.SECRET)) {
            return QUOTED_PATCH.matcher(reply.message()).replaceFirst("");
        }
        // The hub may quote the values, old and new, in any encoding.
        List<String> faults = Stream.concat(
                        UNKNOWN_FIELD.matcher(reply.message()).results().map(MatchResult::group),
                        reply.json().at("/details/causes").findValuesAsText("field").stream()
                                .filter(field -> !field.equals("patch"))
                                .map(field -> "see " + field))
                .toList();
        String hint = reply.code() == 403
                ? "a dry run takes the right to write it"
                : "each value must be text, and in data it must be base64";
        return (faults.isEmpty() ? hint : Text.few(faults)) + " (" + reply
                + "; the hub's words are withheld, since they may quote the Secret)";
    }
}
