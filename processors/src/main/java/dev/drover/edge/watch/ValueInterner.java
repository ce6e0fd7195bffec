package dev.drover.edge.watch;

import com.github.benmanes.caffeine.cache.Interner;

/** Keeps one instance of each value that many edges have alike, while any refers to it. It is thread-safe. */
public final class ValueInterner {
    private final Interner<Object> values = Interner.newWeakInterner();

    /** Only for records, strings and other values that equal nothing but instances of their own class. */
    @SuppressWarnings("unchecked")
    public <T> T intern(T value) {
        return (T) values.intern(value);
    }
}
