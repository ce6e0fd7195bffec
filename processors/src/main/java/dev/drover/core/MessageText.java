package dev.drover.core;

import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Shortens messages from servers and users' routes to one bounded line, for a status or a log. */
public final class MessageText {
    private static final int LIMIT = 1000;
    private static final Pattern BREAKS = Pattern.compile("[\\p{Cc}\\p{Z}]+");

    private MessageText() {}

    public static String oneLine(String text) {
        return oneLine(text, LIMIT);
    }

    /** Joins the lines of a text, and cuts the result to at most {@code limit} code points. */
    public static String oneLine(String text, int limit) {
        String line = BREAKS.matcher(text).replaceAll(" ").strip();
        boolean fits = line.codePointCount(0, line.length()) <= limit;
        return fits ? line : line.substring(0, line.offsetByCodePoints(0, limit - 1)) + "…";
    }

    /** The first few items, and how many more there are. */
    public static String firstFew(Collection<?> items) {
        String first = items.stream().limit(5).map(String::valueOf).collect(Collectors.joining(", "));
        return items.size() > 5 ? first + " and " + (items.size() - 5) + " more" : first;
    }
}
