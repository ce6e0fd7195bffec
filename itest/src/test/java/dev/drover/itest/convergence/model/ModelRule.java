package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.ObjectRef;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** One rule of a policy. An empty list is a test that is left out. */
public record ModelRule(
        List<TestKind> kinds,
        List<String> namespaces,
        List<String> names,
        Optional<ModelSelector> namespaceSelector,
        Optional<ModelSelector> selector) {

    /** @param homeLabels those of the item's Namespace, which for a Namespace is itself */
    boolean selects(ModelObject item, JsonNode homeLabels) {
        String home = home(item.ref());
        return (kinds.isEmpty() || kinds.contains(item.sort()))
                && (namespaces.isEmpty() || namespaces.contains(home))
                && (names.isEmpty() || names.contains(item.ref().name()))
                && namespaceSelector
                        .map(each -> !home.isEmpty() && each.matches(homeLabels))
                        .orElse(true)
                && selector.map(each -> each.matches(item.labels())).orElse(true);
    }

    public static String home(ObjectRef ref) {
        return TestKind.NAMESPACE.is(ref) ? ref.name() : ref.namespace();
    }

    String yaml() {
        StringJoiner tests = new StringJoiner(", ", "{", "}");
        if (!kinds.isEmpty()) {
            tests.add("kinds: " + kinds.stream().map(sort -> sort.kind).toList());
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
