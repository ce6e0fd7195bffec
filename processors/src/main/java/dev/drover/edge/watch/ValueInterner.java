package dev.drover.edge.watch;

import com.github.benmanes.caffeine.cache.Interner;

/** Keeps one instance of each value that many edges have alike, for as long as any refers to it. */
public final class ValueInterner {
    private final Interner<Object> values = Interner.newWeakInterner();

    /** For records, texts and other values that are equal only to their own class. */
    @SuppressWarnings("unchecked")
    public <T> T share(T value) {
        return (T) values.intern(value);
    }
}
