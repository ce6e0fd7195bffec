package dev.drover.cli.output;

import java.util.List;
import java.util.function.Function;

/** Gives a row that stands for several edges one message. */
final class RowMessages {
    private RowMessages() {}

    /** The one that they share, or else the first edge's under its name. */
    static <T> String of(List<T> rows, Function<T, String> edge, Function<T, String> message) {
        String first = message.apply(rows.get(0));
        return rows.stream().map(message).allMatch(first::equals)
                ? first
                : "for " + edge.apply(rows.get(0)) + ": " + first;
    }
}
