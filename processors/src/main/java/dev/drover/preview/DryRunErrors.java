package dev.drover.preview;

import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.kube.http.ApiResponse;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Words the hub's refusal of a dry run as one line that is safe to print, since it quotes no value of a Secret. */
final class DryRunErrors {
    /** A refused patch is quoted whole, ahead of the cause. */
    private static final Pattern QUOTED_PATCH =
            Pattern.compile("(?s)^.*?patch: Invalid value: \"(map\\[|\\{).*[]}]\": ");

    private static final Pattern UNKNOWN_FIELD = Pattern.compile("unknown field \"[\\w.]+\"");

    private DryRunErrors() {}

    static String describe(ObjectKey key, ApiResponse response) {
        if (!key.is(Kind.SECRET)) {
            return QUOTED_PATCH.matcher(response.message()).replaceFirst("");
        }
        // The hub may quote the values, old and new, in any encoding.
        List<String> faults = Stream.concat(
                        UNKNOWN_FIELD.matcher(response.message()).results().map(MatchResult::group),
                        response.json().at("/details/causes").findValuesAsText("field").stream()
                                .filter(field -> !field.equals("patch"))
                                .map(field -> "see " + field))
                .toList();
        String hint = response.code() == 403
                ? "a dry run takes the right to write it"
                : "each value must be text, and in data it must be base64";
        return (faults.isEmpty() ? hint : MessageText.few(faults)) + " (" + response
                + "; the hub's words are withheld, since they may quote the Secret)";
    }
}
