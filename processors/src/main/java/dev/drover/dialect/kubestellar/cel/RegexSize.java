package dev.drover.dialect.kubestellar.cel;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Estimates the compiled size of a regular expression in CEL, since RE2/J unrolls repeats before it reports a size. */
final class RegexSize {
    static final int MAX_LENGTH = 1000;
    static final int MAX_SIZE = 4000;

    private static final int UNICODE_CLASS = 200;
    private static final Pattern COSTLY = Pattern.compile("\\{(\\d++)(?:,(\\d*+))?}|\\\\[pP]");
    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU]*+i");
    private static final Pattern BEYOND_ASCII = Pattern.compile("[^\\p{ASCII}]|\\\\x\\{");

    private RegexSize() {}

    static Optional<String> error(String pattern) {
        if (pattern.length() > MAX_LENGTH || of(pattern) > MAX_SIZE) {
            return Optional.of("a regular expression is over " + MAX_LENGTH + " characters long, or over " + MAX_SIZE
                    + " with its repeats written out");
        }
        // RE2/J never finishes folding the case of U+1C80 to U+1C88, alone or within a range.
        boolean ignoresCase = IGNORES_CASE.matcher(pattern).find();
        return ignoresCase && BEYOND_ASCII.matcher(pattern).find()
                ? Optional.of("a regular expression that ignores case may name only ASCII characters")
                : Optional.empty();
    }

    /** Errs on the large side: a repeat of anything but one character or class counts as repeating all before it. */
    static long of(String pattern) {
        long size = 1;
        int at = 0;
        Matcher costly = COSTLY.matcher(pattern);
        while (size <= MAX_SIZE && costly.find()) {
            size += costly.start() - at;
            at = costly.end();
            if (costly.group(1) == null) {
                size += UNICODE_CLASS;
            } else {
                long times = Math.max(count(costly.group(1)), count(costly.group(2) == null ? "" : costly.group(2)));
                boolean isSingle = costly.start() > 0
                        && pattern.charAt(costly.start() - 1) != ')'
                        && !pattern.startsWith("\\E", costly.start() - 2);
                size = isSingle ? size + 2 * times : (size + 1) * times;
            }
        }
        return size + pattern.length() - at;
    }

    private static long count(String digits) {
        return digits.length() > 6 ? MAX_SIZE : Math.max(1, Long.parseLong("0" + digits));
    }
}
