package dev.drover.model;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a server's discovery says.
 *
 * @param failedGroups API groups that the server could not describe, so that nothing is known of their kinds
 */
public record Catalog(Map<Kind, Resource> resources, Set<String> failedGroups) {
    public static final Catalog EMPTY = new Catalog(Map.of(), Set.of());

    public Catalog {
        resources = Map.copyOf(resources);
        failedGroups = Set.copyOf(failedGroups);
    }

    public Optional<Resource> find(Kind kind) {
        return Optional.ofNullable(resources.get(kind));
    }

    public boolean serves(Kind kind, String version) {
        Resource resource = resources.get(kind);
        return resource != null && resource.versions().contains(version);
    }
}
