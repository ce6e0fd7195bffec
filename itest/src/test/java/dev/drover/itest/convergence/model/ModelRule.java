package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.ObjectRef;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Models one entry of a policy's {@code objects}. An empty list is a field that the entry leaves out. */
public record ModelRule(
        List<TestKind> kinds,
        List<String> namespaces,
        List<String> names,
        Optional<ModelSelector> namespaceSelector,
        Optional<ModelSelector> selector) {

    /** @param namespaceLabels the labels of the object's Namespace, or its own if it is a Namespace */
    boolean selects(ModelObject hubObject, JsonNode namespaceLabels) {
        String namespace = namespaceOf(hubObject.ref());
        return (kinds.isEmpty() || kinds.contains(hubObject.kind()))
                && (namespaces.isEmpty() || namespaces.contains(namespace))
                && (names.isEmpty() || names.contains(hubObject.ref().name()))
                && namespaceSelector
                        .map(each -> !namespace.isEmpty() && each.matches(namespaceLabels))
                        .orElse(true)
                && selector.map(each -> each.matches(hubObject.labels())).orElse(true);
    }

    public static String namespaceOf(ObjectRef ref) {
        return TestKind.NAMESPACE.is(ref) ? ref.name() : ref.namespace();
    }

    String yaml() {
        StringJoiner tests = new StringJoiner(", ", "{", "}");
        if (!kinds.isEmpty()) {
            tests.add("kinds: " + kinds.stream().map(kind -> kind.kindName).toList());
        }
        if (!namespaces.isEmpty()) {
            tests.add("namespaces: " + namespaces);
        }
        if (!names.isEmpty()) {
            tests.add("names: " + names);
        }
        namespaceSelector.ifPresent(each -> tests.add("namespaceSelector: " + each.yaml()));
        selector.ifPresent(each -> tests.add("selector: " + each.yaml()));
        return tests.toString();
    }
}
