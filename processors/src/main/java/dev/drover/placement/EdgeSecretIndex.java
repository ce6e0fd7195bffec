package dev.drover.placement;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ObjectKey;
import dev.drover.state.HubQueries;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The edges whose EdgeCluster names each Secret, for its credentials or its values. Thread-safe. */
public final class EdgeSecretIndex {

    @GuardedBy("this")
    private final Map<ObjectKey, Set<String>> bySecret = new HashMap<>();

    @GuardedBy("this")
    private final Map<String, List<ObjectKey>> byEdge = new HashMap<>();

    /** Call it after each change of an EdgeCluster. */
    synchronized void update(String edge, HubQueries hub) {
        for (ObjectKey secret : Objects.requireNonNullElse(byEdge.remove(edge), List.<ObjectKey>of())) {
            bySecret.computeIfPresent(secret, (same, edges) -> edges.remove(edge) && edges.isEmpty() ? null : edges);
        }
        List<ObjectKey> secrets = hub.edge(edge).stream()
                .flatMap(spec -> Stream.concat(Stream.of(spec.secret()), spec.valuesSecret().stream()))
                .filter(secret -> !secret.name().isEmpty())
                .toList();
        if (!secrets.isEmpty()) {
            byEdge.put(edge, secrets);
        }
        for (ObjectKey secret : secrets) {
            bySecret.computeIfAbsent(secret, same -> new HashSet<>()).add(edge);
        }
    }

    synchronized List<String> edgesOf(ObjectKey secret) {
        return List.copyOf(bySecret.getOrDefault(secret, Set.of()));
    }
}
