package dev.drover.kamelet;

import dev.drover.core.Kind;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** A source's parameter {@code kinds}. Without any word, it admits every kind. */
public record KindFilter(List<String> words) {
    public static KindFilter parse(String list) {
        return new KindFilter(Stream.of(list.split(","))
                .map(String::strip)
                .filter(word -> !word.isEmpty() && !word.equals("*"))
                .toList());
    }

    public static KindFilter of(List<Kind> kinds) {
        return new KindFilter(kinds.stream().map(Kind::toString).toList());
    }

    public boolean admits(Kind kind) {
        return words.isEmpty() || words.stream().anyMatch(word -> names(word, kind));
    }

    /** The words that name none of these kinds. */
    List<String> missingFrom(Collection<Kind> kinds) {
        return words.stream()
                .filter(word -> kinds.stream().noneMatch(kind -> names(word, kind)))
                .toList();
    }

    private static boolean names(String word, Kind kind) {
        return word.equalsIgnoreCase(kind.name()) || word.equalsIgnoreCase(kind.toString());
    }
}
