package dev.drover.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import java.util.Map;
import java.util.Set;

/**
 * Says which of an edge's own ConfigMaps and Secrets a policy mirrors on the hub. An object must pass every test.
 *
 * @param names empty for any name
 */
public record CollectRule(Set<Kind> kinds, Set<String> namespaces, Set<String> names, LabelSelector selector) {
    /** Parses one item of a Propagation's {@code collect}. */
    public static CollectRule of(JsonNode rule) {
        return new CollectRule(
                Set.copyOf(Json.list(rule.path("kinds"), kind -> new Kind("", kind.asText()))),
                Set.copyOf(Json.strings(rule.path("namespaces"))),
                Set.copyOf(Json.strings(rule.path("names"))),
                LabelSelector.of(rule.path("selector")));
    }

    /** Whether a namespace holds what Kubernetes or Drover needs to run an edge, and so is closed to every rule. */
    public static boolean isReserved(String namespace) {
        return namespace.startsWith("kube-") || namespace.startsWith("drover-");
    }

    /** Whether the rule matches an object of this kind, namespace and name, given the right labels. */
    public boolean mightMatch(ObjectKey object) {
        return kinds.contains(object.kind())
                && namespaces.contains(object.namespace())
                && !isReserved(object.namespace())
                && (names.isEmpty() || names.contains(object.name()));
    }

    public MatchResult test(ObjectKey object, Map<String, String> labels) {
        return mightMatch(object) ? selector.test(labels) : MatchResult.NO;
    }
}
