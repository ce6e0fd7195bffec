package dev.drover.state;

import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.MatchResult;
import dev.drover.core.team.EdgeGrant;
import dev.drover.core.team.NamespaceGrants;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the EdgeGrants that cover a namespace of the hub. The {@link HubCache} writes it under its own lock, and any
 * thread may read it without one.
 */
public final class GrantIndex {
    private static final Comparator<EdgeGrant> BY_NAME = Comparator.comparing(EdgeGrant::name);

    /** The grants with a selector, and which of them match each version of a Namespace. Replaced as a whole. */
    private record BySelector(List<EdgeGrant> grants, Cache<HubObject, NamespaceGrants> matches) {
        BySelector(List<EdgeGrant> grants) {
            this(grants, IdentityCaches.create());
        }
    }

    private final Map<String, EdgeGrant> byName = new ConcurrentHashMap<>();
    private final Map<String, List<EdgeGrant>> byNamespace = new ConcurrentHashMap<>();
    private final ChangeLog<String> changes = new ChangeLog<>();
    private volatile BySelector bySelector = new BySelector(List.of());

    /** Adds or replaces a grant, or removes it if {@code next} is null. */
    void put(String name, @Nullable EdgeGrant next) {
        EdgeGrant before = next == null ? byName.remove(name) : byName.put(name, next);
        List<EdgeGrant> versions =
                Stream.of(before, next).filter(Objects::nonNull).toList();
        for (String namespace :
                versions.stream().flatMap(each -> each.namespaces().stream()).toList()) {
            EdgeGrant named = next != null && next.namespaces().contains(namespace) ? next : null;
            List<EdgeGrant> grants = replace(byNamespace.getOrDefault(namespace, List.of()), name, named);
            byNamespace.compute(namespace, (same, old) -> grants.isEmpty() ? null : grants);
        }
        if (versions.stream().anyMatch(each -> each.namespaceSelector().isPresent())) {
            EdgeGrant selecting = next != null && next.namespaceSelector().isPresent() ? next : null;
            bySelector = new BySelector(replace(bySelector.grants(), name, selecting));
        }
    }

    private static List<EdgeGrant> replace(List<EdgeGrant> grants, String name, @Nullable EdgeGrant next) {
        Stream<EdgeGrant> others = grants.stream().filter(each -> !each.name().equals(name));
        return Stream.concat(others, Stream.ofNullable(next)).sorted(BY_NAME).toList();
    }

    /** Call this after the cache shows the edit that has changed the grants of these namespaces. */
    void recordChange(List<String> namespaces) {
        changes.append(namespaces);
    }

    /** Follows the namespaces whose grants an edit has changed. */
    public ChangeLog<String>.Cursor newCursor() {
        return changes.newCursor();
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    /** The namespaces that grants name, whether or not the hub has them. */
    public Set<String> namedNamespaces() {
        return Set.copyOf(byNamespace.keySet());
    }

    /**
     * The grants that cover a namespace.
     *
     * @param object its Namespace, or null if the cache lacks that
     * @param areNamespacesListed whether a Namespace that the cache lacks is known not to exist
     */
    NamespaceGrants covering(String namespace, @Nullable HubObject object, boolean areNamespacesListed) {
        if (EdgeGrant.isReserved(namespace)) {
            return NamespaceGrants.NONE;
        }
        List<EdgeGrant> named = byNamespace.getOrDefault(namespace, List.of());
        BySelector selecting = bySelector;
        if (selecting.grants().isEmpty() || object == null) {
            return new NamespaceGrants(named, selecting.grants().isEmpty() || areNamespacesListed);
        }
        NamespaceGrants selected = selecting.matches().get(object, same -> select(selecting.grants(), same.labels()));
        Stream<EdgeGrant> all = Stream.concat(named.stream(), selected.grants().stream());
        return named.isEmpty()
                ? selected
                : new NamespaceGrants(all.sorted(BY_NAME).toList(), selected.isComplete());
    }

    private static NamespaceGrants select(List<EdgeGrant> grants, Map<String, String> labels) {
        Map<MatchResult, List<EdgeGrant>> byMatch = grants.stream()
                .collect(Collectors.groupingBy(
                        each -> each.namespaceSelector().orElseThrow().test(labels)));
        return new NamespaceGrants(
                byMatch.getOrDefault(MatchResult.YES, List.of()), !byMatch.containsKey(MatchResult.UNKNOWN));
    }
}
