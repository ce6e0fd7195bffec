package dev.drover.core.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Resolves the JSON pointers of {@code edgeOwned}, the fields left to an edge. In a list, {@code *} is every item. */
public final class EdgeOwnedFields {
    private static final String EVERY = "*";

    private EdgeOwnedFields() {}

    /** The keys and indexes along a pointer. A trailing {@code *} is dropped, since all items make the whole list. */
    public static List<String> steps(String pointer) {
        Stream<String> steps = Stream.of(pointer.replaceFirst("(/\\*)+$", "").split("/", -1));
        return steps.skip(1)
                .map(step -> step.replace("~1", "/").replace("~0", "~"))
                .toList();
    }

    public static boolean matchesIndex(String step, int index) {
        return step.equals(EVERY) || step.equals(Integer.toString(index));
    }

    /** Returns the tree without these fields, and without the maps that held nothing else. */
    public static ObjectNode without(ObjectNode tree, List<String> pointers) {
        Stream<List<String>> all = pointers.stream().map(EdgeOwnedFields::steps);
        List<List<String>> paths = all.filter(path -> !path.isEmpty()).toList();
        return pruned(tree, paths) instanceof ObjectNode rest ? rest : Json.object();
    }

    private static JsonNode pruned(JsonNode value, List<List<String>> paths) {
        if (paths.stream().anyMatch(List::isEmpty)) {
            return MissingNode.getInstance();
        }
        if (paths.isEmpty() || value.isEmpty()) {
            return value;
        }
        if (value.isArray()) {
            ArrayNode items = Json.array();
            IntStream.range(0, value.size())
                    .forEach(at -> items.add(pruned(value.path(at), below(paths, step -> matchesIndex(step, at)))));
            return items.removeIf(JsonNode::isMissingNode);
        }
        ObjectNode rest = Json.object();
        value.forEachEntry((name, field) -> rest.set(name, pruned(field, below(paths, name::equals))));
        rest.removeIf(JsonNode::isMissingNode);
        return rest.isEmpty() ? MissingNode.getInstance() : rest;
    }

    private static List<List<String>> below(List<List<String>> paths, Predicate<String> isFirstStep) {
        return paths.stream()
                .filter(path -> isFirstStep.test(path.get(0)))
                .map(path -> path.subList(1, path.size()))
                .toList();
    }
}
