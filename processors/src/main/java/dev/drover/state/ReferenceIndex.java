package dev.drover.state;

import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Which of the hub's objects name which others in their pod templates. It changes in step with the objects. */
final class ReferenceIndex {
    private final Map<ObjectKey, Set<ObjectKey>> named = new HashMap<>();
    private final Map<ObjectKey, Set<ObjectKey>> namedBy = new HashMap<>();

    /** Takes what an object names now, and returns that together with what it named before. */
    synchronized Set<ObjectKey> put(ObjectKey referrer, Set<ObjectKey> now) {
        Set<ObjectKey> before = now.isEmpty() ? named.remove(referrer) : named.put(referrer, now);
        Set<ObjectKey> concerned = new HashSet<>(now);
        for (ObjectKey key : before == null ? Set.<ObjectKey>of() : before) {
            namedBy.computeIfPresent(key, (same, keys) -> keys.remove(referrer) && keys.isEmpty() ? null : keys);
            concerned.add(key);
        }
        now.forEach(key -> namedBy.computeIfAbsent(key, same -> new HashSet<>()).add(referrer));
        return concerned;
    }

    synchronized List<ObjectKey> of(ObjectKey key) {
        return List.copyOf(namedBy.getOrDefault(key, Set.of()));
    }

    synchronized Set<Kind> kinds() {
        return named.keySet().stream().map(ObjectKey::kind).collect(Collectors.toSet());
    }
}
