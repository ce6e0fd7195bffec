package dev.drover.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Keeps a status from dropping its problems just after a start. An edge is Ready before its unwanted copies have been
 * reconciled and found to be held or stuck again. A status written in between would drop their problems, only to list
 * them again.
 */
final class StartupStatusGuard {
    private StartupStatusGuard() {}

    /** Whether a status lists more problems than the stored one, or differs in anything but problems. */
    static boolean hasOtherChanges(ObjectNode stored, ObjectNode status) {
        return status.path("problems").size() > stored.path("problems").size()
                || !withoutProblems(status).equals(withoutProblems(stored));
    }

    /** Also drops messages and the lines of a dialect's own lists, since those may quote a problem. */
    private static CanonicalJson withoutProblems(ObjectNode status) {
        ObjectNode rest = status.deepCopy().without("problems");
        rest.findParents("message").forEach(condition -> ((ObjectNode) condition).remove("message"));
        List<String> messages = status.path("problems").findValuesAsText("message");
        for (JsonNode field : rest) {
            if (field instanceof ArrayNode lines) {
                lines.removeIf(line -> line.isTextual() && messages.stream().anyMatch(line.asText()::endsWith));
            }
        }
        return CanonicalJson.of(rest.removeIf(Json::isEmpty));
    }

    /** Whether a stored status lists a copy that has yet to be reconciled, or whose edge has yet to be listed. */
    static boolean listsUnreconciledCopy(
            ObjectKey owner, JsonNode stored, CopyQueries copies, Predicate<String> awaitsFirstList) {
        return stored
                .path("problems")
                .valueStream()
                .collect(Collectors.groupingBy(
                        problem -> problem.path("cluster").asText(),
                        Collectors.mapping(problem -> problem.path("object").asText(), Collectors.toSet())))
                .entrySet()
                .stream()
                .anyMatch(listed -> awaitsFirstList.test(listed.getKey())
                        || isAnyUnreconciled(owner, listed.getKey(), listed.getValue(), copies));
    }

    private static boolean isAnyUnreconciled(ObjectKey owner, String edge, Set<String> objects, CopyQueries copies) {
        return copies.anyWithinReachOf(
                owner, edge, (key, copy) -> !hasBeenReconciled(copy) && objects.contains(key.toString()));
    }

    /** A copy that has been wanted since the start counts, though its verdict may now be unknown. */
    private static boolean hasBeenReconciled(CopyState copy) {
        return copy.isWanted() || copy.desire().wantedUntil().isPresent() || copy.problem() != null;
    }
}
