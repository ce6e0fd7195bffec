package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.spi.SelectionCandidate;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The edges and objects that a KubeStellar Binding on the hub lists. While its policy has an invalid selector, this is
 * the only record of which shared copies the policy wanted, since no copy is rewritten just to name one more policy.
 */
record StoredBinding(Set<String> edges, Set<List<String>> objects) {
    private static final List<String> IDENTITY = List.of("group", "resource", "namespace", "name");

    static StoredBinding of(CanonicalJson binding) {
        JsonNode spec = binding.tree().path("spec");
        Set<List<String>> objects = spec.path("workload")
                .valueStream()
                .flatMap(JsonNode::valueStream)
                .map(entry ->
                        IDENTITY.stream().map(field -> Json.text(entry, field)).toList())
                .collect(Collectors.toUnmodifiableSet());
        return new StoredBinding(Set.copyOf(spec.path("destinations").findValuesAsText("clusterId")), objects);
    }

    boolean contains(SelectionCandidate candidate) {
        ObjectKey key = candidate.key();
        return objects.contains(
                List.of(key.kind().group(), candidate.resource().plural(), key.namespace(), key.name()));
    }
}
