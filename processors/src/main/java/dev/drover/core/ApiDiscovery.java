package dev.drover.core;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The kinds that one API server serves. Discovery failed for {@code failedGroups}, so their kinds are unknown. */
public record ApiDiscovery(Map<Kind, ApiResource> resources, Set<String> failedGroups) {
    public static final ApiDiscovery EMPTY = new ApiDiscovery(Map.of(), Set.of());

    /** Another view of the core group's Events. */
    private static final Kind NEW_EVENT = new Kind("events.k8s.io", "Event");

    public ApiDiscovery {
        resources = Map.copyOf(resources);
        failedGroups = Set.copyOf(failedGroups);
    }

    public Optional<ApiResource> find(Kind kind) {
        return Optional.ofNullable(resources.get(kind));
    }

    /** The kinds that a name on the command line may mean, with or without its group. They are sorted by group. */
    public List<ApiResource> named(String word) {
        Kind spelled = Kind.parse(word);
        return resources.values().stream()
                .filter(resource -> resource.isCalled(spelled.name()))
                .filter(resource -> spelled.group().isEmpty()
                        ? !resource.kind().equals(NEW_EVENT)
                        : resource.kind().group().equalsIgnoreCase(spelled.group()))
                .sorted(Comparator.comparing(resource -> resource.kind().group()))
                .toList();
    }

    public boolean serves(Kind kind, String version) {
        ApiResource resource = resources.get(kind);
        return resource != null && resource.versions().contains(version);
    }
}
