package dev.drover.kamelet;

import dev.drover.core.Kind;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The parameter {@code kinds} of a source: the kinds to emit, each as Kind or Kind.group. Empty admits every kind. */
public record KindFilter(List<String> names) {
    public static KindFilter parse(String list) {
        return new KindFilter(Stream.of(list.split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty() && !name.equals("*"))
                .toList());
    }

    public static KindFilter of(List<Kind> kinds) {
        return new KindFilter(kinds.stream().map(Kind::toString).toList());
    }

    public boolean admits(Kind kind) {
        return names.isEmpty() || names.stream().anyMatch(name -> matches(name, kind));
    }

    /** The entries that name none of these kinds. */
    List<String> missingFrom(Collection<Kind> kinds) {
        return names.stream()
                .filter(name -> kinds.stream().noneMatch(kind -> matches(name, kind)))
                .toList();
    }

    private static boolean matches(String name, Kind kind) {
        return name.equalsIgnoreCase(kind.name()) || name.equalsIgnoreCase(kind.toString());
    }
}
