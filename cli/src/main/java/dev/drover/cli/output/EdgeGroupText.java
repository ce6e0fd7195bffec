package dev.drover.cli.output;

import dev.drover.core.MessageText;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Formats the names and messages of a group of edges that share one line of output. */
public final class EdgeGroupText {
    private static final int MAX_NAMES = 8;

    /** A shorter name goes first, so that edge-9 comes before edge-10. */
    public static final Comparator<String> ORDER = Comparator.comparing((String name) -> name.replaceFirst("\\d+$", ""))
            .thenComparing(String::length)
            .thenComparing(Comparator.naturalOrder());

    private EdgeGroupText() {}

    public static String brief(Collection<String> edges) {
        List<String> sorted = edges.stream().sorted(ORDER).toList();
        return sorted.size() <= MAX_NAMES ? String.join(", ", sorted) : MessageText.firstFew(sorted);
    }

    /** The message that all the rows share, or else the first row's message with its edge's name. */
    static <T> String message(List<T> rows, Function<T, String> edge, Function<T, String> message) {
        String first = message.apply(rows.get(0));
        return rows.stream().map(message).allMatch(first::equals)
                ? first
                : "for " + edge.apply(rows.get(0)) + ": " + first;
    }

    static String count(long edges) {
        return edges + (edges == 1 ? " edge" : " edges");
    }
}
