package dev.drover.render.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.util.List;

/**
 * Reduces a bare Pod to what its author wrote. The hub's admission adds a token volume, tolerations, a priority, limits
 * and more to every Pod, and each edge adds its own.
 */
final class PodSanitizer {
    private static final List<String> DEFAULT_TOLERATIONS =
            List.of("node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready");
    private static final int DEFAULT_TOLERATION_SECONDS = 300;

    private PodSanitizer() {}

    static void sanitize(ObjectNode pod) {
        FieldAuthorship author = new FieldAuthorship(pod);
        ObjectNode spec = pod.withObjectProperty("spec");
        spec.remove("ephemeralContainers");
        author.retainWritten(spec);
        removeDefaultTolerations(spec, author);
        for (String keys : List.of("matchLabelKeys", "mismatchLabelKeys")) {
            spec.findParents(keys).forEach(term -> removeExpandedKeys(term, Json.strings(term.path(keys))));
        }
        Json.remove(pod, "/metadata/annotations", "kubernetes.io/limit-ranger");
    }

    /** Tolerations have one manager for the whole list, and admission appends to the author's. */
    private static void removeDefaultTolerations(ObjectNode spec, FieldAuthorship author) {
        if (!(spec.path("tolerations") instanceof ArrayNode tolerations)) {
            return;
        }
        for (String taint : DEFAULT_TOLERATIONS) {
            ObjectNode added = Json.object().put("key", taint).put("operator", "Exists");
            added.put("effect", "NoExecute").put("tolerationSeconds", DEFAULT_TOLERATION_SECONDS);
            if (!author.lists("tolerations", added)) {
                tolerations.removeIf(added::equals);
            }
        }
        if (tolerations.isEmpty()) {
            spec.remove("tolerations");
        }
    }

    /** A server expands a term's label keys into its selector, and refuses a new Pod that has a key in both places. */
    private static void removeExpandedKeys(JsonNode term, List<String> keys) {
        if (term.at("/labelSelector/matchExpressions") instanceof ArrayNode expressions) {
            expressions.removeIf(each -> keys.contains(each.path("key").asText()));
            if (expressions.isEmpty()) {
                Json.remove(term, "/labelSelector", "matchExpressions");
            }
        }
    }
}
