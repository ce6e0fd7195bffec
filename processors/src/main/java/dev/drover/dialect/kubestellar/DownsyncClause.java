package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiResource;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.placement.rules.LabelSelectorList;
import dev.drover.spi.SelectionCandidate;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An entry of a BindingPolicy's {@code downsync}. An object must pass all its tests; an absent or empty list passes.
 *
 * @param field the clause's path in the policy's spec
 */
record DownsyncClause(
        String field,
        Optional<String> apiGroup,
        Set<String> resources,
        Set<String> namespaces,
        LabelSelectorList namespaceSelectors,
        LabelSelectorList objectSelectors,
        Set<String> objectNames,
        DownsyncModulation modulation) {
    /** The kinds that KubeStellar never sends, beside Drover's built-in exclusions. */
    private static final Set<String> NEVER_SENT =
            Set.of("APIService.apiregistration.k8s.io", "CSINode.storage.k8s.io", "CSIStorageCapacity.storage.k8s.io");

    private static final String FLOW_CONTROL = "flowcontrol.apiserver.k8s.io";

    static DownsyncClause of(JsonNode clause, int index, DownsyncModulation policyWide) {
        String field = "downsync[" + index + "]";
        return new DownsyncClause(
                field,
                Optional.ofNullable(clause.path("apiGroup").textValue()),
                Set.copyOf(Json.strings(clause.path("resources"))),
                Set.copyOf(Json.strings(clause.path("namespaces"))),
                LabelSelectorList.of(clause.path("namespaceSelectors"), "spec." + field + ".namespaceSelectors"),
                LabelSelectorList.of(clause.path("objectSelectors"), "spec." + field + ".objectSelectors"),
                Set.copyOf(Json.strings(clause.path("objectNames"))),
                DownsyncModulation.of(clause).or(policyWide));
    }

    static boolean isNeverSent(Kind kind) {
        return kind.group().equals(FLOW_CONTROL) || NEVER_SENT.contains(kind.toString());
    }

    Stream<String> errors() {
        return Stream.concat(namespaceSelectors.errors().stream(), objectSelectors.errors().stream());
    }

    MatchResult test(SelectionCandidate candidate) {
        return mightMatch(candidate.resource()) && mightMatch(candidate.key())
                ? passesGuard(candidate).and(matchesNamespace(candidate)).and(matchesLabels(candidate))
                : MatchResult.NO;
    }

    /** The first field that an object fails to match. Call it only for an object that does not match. */
    String mismatch(SelectionCandidate candidate) {
        ObjectKey key = candidate.key();
        if (!isOfGroup(candidate.resource())) {
            return "apiGroup";
        }
        if (!allows(resources, candidate.resource().plural())) {
            return "resources";
        }
        if (!allows(namespaces, key.namespace()) || passesGuard(candidate) == MatchResult.NO) {
            return "namespaces";
        }
        if (!allows(objectNames, key.name())) {
            return "objectNames";
        }
        return matchesNamespace(candidate) == MatchResult.NO ? "namespaceSelectors" : "objectSelectors";
    }

    /** Runs the tests that need only the kind. */
    boolean mightMatch(ApiResource resource) {
        return isOfGroup(resource)
                && allows(resources, resource.plural())
                && (resource.isNamespaced() || (allows(namespaces, "") && isOpenToAnyNamespace()));
    }

    /** Runs the tests that need only the namespace and the name. */
    boolean mightMatch(ObjectKey key) {
        return allows(namespaces, key.namespace()) && allows(objectNames, key.name());
    }

    private boolean isOfGroup(ApiResource resource) {
        return apiGroup.map(resource.kind().group()::equals).orElse(true);
    }

    private MatchResult passesGuard(SelectionCandidate candidate) {
        boolean isNamed = namespaces.contains(candidate.key().namespace());
        return candidate.isGuarded() ? MatchResult.of(isNamed) : candidate.isOpenToAdmin(isNamed);
    }

    private boolean isOpenToAnyNamespace() {
        return namespaceSelectors.isEmpty() || namespaceSelectors.takesAnything();
    }

    private MatchResult matchesNamespace(SelectionCandidate candidate) {
        if (isOpenToAnyNamespace() || !candidate.resource().isNamespaced()) {
            return MatchResult.of(isOpenToAnyNamespace());
        }
        Map<String, String> labels = candidate.namespaceLabels();
        return labels == null ? MatchResult.UNKNOWN : namespaceSelectors.any(labels);
    }

    private MatchResult matchesLabels(SelectionCandidate candidate) {
        Map<String, String> labels = candidate.object().labels();
        return objectSelectors.isEmpty() ? MatchResult.YES : objectSelectors.any(labels);
    }

    private static boolean allows(Set<String> entries, String value) {
        return entries.isEmpty() || entries.contains(value) || entries.contains("*");
    }
}
