package dev.drover.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.state.CopyQueries;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * After a start, an edge is Ready before its unwanted copies have been found to be held or stuck again. A status that
 * was written in between would drop their problems, only to list them again.
 */
final class StartupStatusGuard {
    private StartupStatusGuard() {}

    /** Whether a status lists more problems than the stored one, or differs in anything but problems. */
    static boolean hasNews(ObjectNode stored, ObjectNode status) {
        return status.path("problems").size() > stored.path("problems").size()
                || !gist(status).equals(gist(stored));
    }

    /** A condition's message may quote a problem, and so may the lines of a dialect's own list. */
    private static CanonicalJson gist(ObjectNode status) {
        ObjectNode gist = status.deepCopy().without("problems");
        gist.findParents("message").forEach(condition -> ((ObjectNode) condition).remove("message"));
        List<String> messages = status.path("problems").findValuesAsText("message");
        for (JsonNode field : gist) {
            if (field instanceof ArrayNode lines) {
                lines.removeIf(line -> line.isTextual() && messages.stream().anyMatch(line.asText()::endsWith));
            }
        }
        return CanonicalJson.of(gist.removeIf(Json::isHollow));
    }

    /** Whether a stored status lists a copy that has yet to be judged, or whose edge has yet to be listed. */
    static boolean isUnderWay(JsonNode stored, CopyQueries copies, Predicate<String> isListing) {
        return stored
                .path("problems")
                .valueStream()
                .collect(Collectors.groupingBy(
                        problem -> problem.path("cluster").asText(),
                        Collectors.mapping(problem -> problem.path("object").asText(), Collectors.toSet())))
                .entrySet()
                .stream()
                .anyMatch(listed ->
                        isListing.test(listed.getKey()) || isAnyUnjudged(listed.getKey(), listed.getValue(), copies));
    }

    private static boolean isAnyUnjudged(String edge, Set<String> objects, CopyQueries copies) {
        return copies.on(
                        edge,
                        (key, copy) -> !copy.isWanted()
                                && copy.progress().problem() == null
                                && objects.contains(key.toString()))
                .findAny()
                .isPresent();
    }
}
