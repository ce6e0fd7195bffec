package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import dev.drover.model.Selectors;
import dev.drover.model.Subject;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One entry of {@code downsync}. Its tests are ANDed, and an absent or empty list passes everything.
 *
 * @param field where it is in its policy
 */
record Clause(
        String field,
        Optional<String> apiGroup,
        Set<String> resources,
        Set<String> namespaces,
        Selectors namespaceSelectors,
        Selectors objectSelectors,
        Set<String> objectNames,
        Modulation modulation) {
    /** What upstream never sends, beside what no policy of any dialect does. */
    private static final Set<String> NEVER =
            Set.of("APIService.apiregistration.k8s.io", "CSINode.storage.k8s.io", "CSIStorageCapacity.storage.k8s.io");

    private static final String FLOW_CONTROL = "flowcontrol.apiserver.k8s.io";

    /** The last argument is what the policy asks for all its clauses. */
    static Clause of(JsonNode clause, int index, Modulation general) {
        String field = "downsync[" + index + "]";
        return new Clause(
                field,
                Optional.ofNullable(clause.path("apiGroup").textValue()),
                Set.copyOf(Json.strings(clause.path("resources"))),
                Set.copyOf(Json.strings(clause.path("namespaces"))),
                Selectors.of(clause.path("namespaceSelectors"), "spec." + field + ".namespaceSelectors"),
                Selectors.of(clause.path("objectSelectors"), "spec." + field + ".objectSelectors"),
                Set.copyOf(Json.strings(clause.path("objectNames"))),
                Modulation.of(clause).or(general));
    }

    static boolean isNeverSent(Kind kind) {
        return kind.group().equals(FLOW_CONTROL) || NEVER.contains(kind.toString());
    }

    Stream<String> faults() {
        return Stream.concat(namespaceSelectors.faults().stream(), objectSelectors.faults().stream());
    }

    Match test(Subject subject) {
        return admits(subject.resource()) && admits(subject.object().key()) && isAllowed(subject)
                ? inNamespace(subject).and(isLabelled(subject))
                : Match.NO;
    }

    /** The first test that an object fails, given that it fails one. */
    String mismatch(Subject subject) {
        ObjectKey key = subject.object().key();
        if (!isOfGroup(subject.resource())) {
            return "apiGroup";
        }
        if (!lists(resources, subject.resource().plural())) {
            return "resources";
        }
        if (!lists(namespaces, key.namespace()) || !isAllowed(subject)) {
            return "namespaces";
        }
        if (!lists(objectNames, key.name())) {
            return "objectNames";
        }
        return inNamespace(subject) == Match.NO ? "namespaceSelectors" : "objectSelectors";
    }

    /** The tests that need only the kind. */
    boolean admits(Resource resource) {
        return isOfGroup(resource)
                && lists(resources, resource.plural())
                && (resource.isNamespaced() || (lists(namespaces, "") && isOpenToAnyNamespace()));
    }

    /** The tests that need only the identity. */
    boolean admits(ObjectKey key) {
        return lists(namespaces, key.namespace()) && lists(objectNames, key.name());
    }

    private boolean isOfGroup(Resource resource) {
        return apiGroup.map(resource.kind().group()::equals).orElse(true);
    }

    private boolean isAllowed(Subject subject) {
        return !subject.isGuarded()
                || namespaces.contains(subject.object().key().namespace());
    }

    private boolean isOpenToAnyNamespace() {
        return namespaceSelectors.isEmpty() || namespaceSelectors.takesAnything();
    }

    private Match inNamespace(Subject subject) {
        if (isOpenToAnyNamespace() || !subject.resource().isNamespaced()) {
            return Match.of(isOpenToAnyNamespace());
        }
        Map<String, String> labels = subject.namespaceLabels();
        return labels == null ? Match.UNKNOWN : namespaceSelectors.any(labels);
    }

    private Match isLabelled(Subject subject) {
        return objectSelectors.isEmpty()
                ? Match.YES
                : objectSelectors.any(subject.object().labels());
    }

    private static boolean lists(Set<String> entries, String value) {
        return entries.isEmpty() || entries.contains(value) || entries.contains("*");
    }
}
