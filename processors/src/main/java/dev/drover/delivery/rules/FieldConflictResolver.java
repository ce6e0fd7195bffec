package dev.drover.delivery.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.delivery.fields.DriftResult;
import dev.drover.delivery.fields.ManagedFields;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Plans the update of a copy that someone has edited on the edge in a way that makes server-side apply fail. An apply
 * merges Drover's fields with other managers', and the edge can refuse the result: two ports of one name, or a probe of
 * two types. Drover then takes ownership of that list or map, so that the next apply replaces it.
 */
final class FieldConflictResolver {
    private static final Pattern INDEX = Pattern.compile("\\[[^]]*]");

    private FieldConflictResolver() {}

    static Action repair(DesiredState.Put put, ObservedCopy.SpecDigest copy, DriftResult drift, PlannerInput input) {
        Action update = new Action.Update(put, copy.uid(), null);
        List<List<String>> colliding = colliding(drift, copy.hash().equals(put.hash()), input.refusedFields());
        if (colliding.isEmpty() || input.previous() instanceof RequestOutcome.TakenOver) {
            return update;
        }
        if (!(input.previous() instanceof RequestOutcome.Found found)) {
            return new Action.Get();
        }
        ObjectNode object = found.object().tree();
        String version = object.at("/metadata/resourceVersion").asText();
        return ManagedFields.takeParts(object, colliding)
                .<Action>map(entries -> new Action.TakeOverFields(copy.uid(), version, Json.write(entries)))
                .orElse(update);
    }

    /**
     * The lists and maps to take over. A map holds more of other managers' fields than a list does. So a map is taken
     * only if the edge has accepted this same render before and now names one of the map's direct fields. A whole
     * {@code spec} or {@code data} is never taken.
     */
    private static List<List<String>> colliding(DriftResult drift, boolean wasAccepted, List<String> refusedFields) {
        List<String> refused = refusedFields.stream()
                .map(field -> INDEX.matcher(field).replaceAll("") + ".")
                .toList();
        Stream<List<String>> lists = drift.brokenLists().stream()
                .filter(list -> refused.stream().anyMatch(field -> field.startsWith(path(list))));
        Stream<List<String>> maps = drift.brokenMaps().stream()
                .filter(map -> wasAccepted && map.size() > 1)
                .filter(map ->
                        refused.stream().anyMatch(field -> field.matches(Pattern.quote(path(map)) + "([^.]*\\.)?")));
        return Stream.concat(lists, maps).toList();
    }

    private static String path(List<String> steps) {
        return steps.stream()
                .filter(step -> step.startsWith("f:"))
                .map(step -> step.substring(2) + ".")
                .collect(Collectors.joining());
    }
}
