package dev.drover.core;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The kinds that one API server serves. Discovery failed for {@code failedGroups}, so their kinds are unknown. */
public record ApiDiscovery(Map<Kind, ApiResource> resources, Set<String> failedGroups) {
    public static final ApiDiscovery EMPTY = new ApiDiscovery(Map.of(), Set.of());

    public ApiDiscovery {
        resources = Map.copyOf(resources);
        failedGroups = Set.copyOf(failedGroups);
    }

    public Optional<ApiResource> find(Kind kind) {
        return Optional.ofNullable(resources.get(kind));
    }

    public boolean serves(Kind kind, String version) {
        ApiResource resource = resources.get(kind);
        return resource != null && resource.versions().contains(version);
    }
}
