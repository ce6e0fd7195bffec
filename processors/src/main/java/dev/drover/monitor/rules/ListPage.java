package dev.drover.monitor.rules;

import java.util.List;
import java.util.function.Function;

/**
 * The part of a long list that the fleet page gets at once.
 *
 * @param offset how many items come before these
 */
public record ListPage<T>(List<T> items, int offset, int total) {
    public static final int SIZE = 100;

    /** An offset past the end gives the last page, since a list can shrink while someone reads it. */
    public static <T> ListPage<T> of(List<T> all, int offset) {
        int from = Math.min(offset, Math.max(0, all.size() - 1) / SIZE * SIZE);
        return new ListPage<>(List.copyOf(all.subList(from, Math.min(all.size(), from + SIZE))), from, all.size());
    }

    public <R> ListPage<R> map(Function<T, R> change) {
        return new ListPage<>(items.stream().map(change).toList(), offset, total);
    }
}
