package dev.drover.camel.step;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.apache.camel.spi.HeadersMapFactory;
import org.jspecify.annotations.Nullable;

/**
 * A message's headers, whose names ignore case. Camel's own map is a tree that compares letter by letter. This one
 * searches a short array, and finds a constant name by its identity. One thread at a time uses it.
 */
final class HeaderMap extends AbstractMap<String, Object> {
    static final class Factory implements HeadersMapFactory {
        @Override
        public Map<String, Object> newMap() {
            return new HeaderMap();
        }

        @Override
        public Map<String, Object> newMap(Map<String, Object> headers) {
            HeaderMap copy = new HeaderMap();
            copy.putAll(headers);
            return copy;
        }

        @Override
        public boolean isInstanceOf(Map<String, Object> headers) {
            return headers instanceof HeaderMap;
        }

        @Override
        public boolean isCaseInsensitive() {
            return true;
        }
    }

    private static final int FIRST_CAPACITY = 14;

    private String[] names = new String[FIRST_CAPACITY];
    private Object[] values = new Object[FIRST_CAPACITY];
    private int size;

    @SuppressWarnings("ReferenceEquality")
    private int indexOf(@Nullable Object key) {
        if (!(key instanceof String name)) {
            return -1;
        }
        for (int index = 0; index < size; index++) {
            if (names[index] == name) {
                return index;
            }
        }
        for (int index = 0; index < size; index++) {
            if (names[index].length() == name.length() && names[index].equalsIgnoreCase(name)) {
                return index;
            }
        }
        return -1;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return indexOf(key) >= 0;
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
        int index = indexOf(key);
        return index < 0 ? null : values[index];
    }

    @Override
    public @Nullable Object put(String name, Object value) {
        int index = indexOf(name);
        if (index < 0) {
            if (size == names.length) {
                names = Arrays.copyOf(names, 2 * size);
                values = Arrays.copyOf(values, 2 * size);
            }
            index = size++;
            names[index] = name;
        }
        Object before = values[index];
        values[index] = value;
        return before;
    }

    @Override
    public void putAll(Map<? extends String, ?> other) {
        if (size == 0 && other instanceof HeaderMap same) {
            names = same.names.clone();
            values = same.values.clone();
            size = same.size;
        } else {
            super.putAll(other);
        }
    }

    @Override
    public @Nullable Object remove(@Nullable Object key) {
        int index = indexOf(key);
        if (index < 0) {
            return null;
        }
        Object before = values[index];
        size--;
        System.arraycopy(names, index + 1, names, index, size - index);
        System.arraycopy(values, index + 1, values, index, size - index);
        Arrays.fill(values, size, size + 1, null);
        return before;
    }

    @Override
    public void clear() {
        Arrays.fill(values, null);
        size = 0;
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<String, Object>> iterator() {
                return new Entries();
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    private final class Entries implements Iterator<Entry<String, Object>> {
        private int next;

        @Override
        public boolean hasNext() {
            return next < size;
        }

        @Override
        public Entry<String, Object> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return new WritableEntry(names[next], values[next++]);
        }

        @Override
        public void remove() {
            HeaderMap.this.remove(names[--next]);
        }
    }

    @SuppressWarnings("serial")
    private final class WritableEntry extends SimpleEntry<String, Object> {
        WritableEntry(String name, Object value) {
            super(name, value);
        }

        @Override
        public Object setValue(Object value) {
            put(getKey(), value);
            return super.setValue(value);
        }
    }
}
