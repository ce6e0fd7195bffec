package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Document;
import dev.drover.model.ObjectKey;
import dev.drover.model.Subject;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a stored Binding lists. While its policy has an invalid selector, that is the only record of what the policy
 * wanted beside others, since no copy is written just to name one more policy.
 */
record Listed(Set<String> edges, Set<List<String>> objects) {
    static Listed of(Document binding) {
        JsonNode spec = binding.tree().path("spec");
        return new Listed(
                Set.copyOf(spec.path("destinations").findValuesAsText("clusterId")),
                spec.path("workload")
                        .valueStream()
                        .flatMap(JsonNode::valueStream)
                        .map(entry -> Stream.of("group", "resource", "namespace", "name")
                                .map(field -> entry.path(field).asText())
                                .toList())
                        .collect(Collectors.toUnmodifiableSet()));
    }

    boolean has(Subject subject) {
        ObjectKey key = subject.object().key();
        return objects.contains(List.of(key.kind().group(), subject.resource().plural(), key.namespace(), key.name()));
    }
}
