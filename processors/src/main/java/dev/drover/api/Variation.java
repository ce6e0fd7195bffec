package dev.drover.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.LabelSelector;
import dev.drover.model.Match;
import dev.drover.model.Subject;
import java.util.List;

/** One entry of a Propagation's {@code overrides}. */
record Variation(LabelSelector edges, Rule objects, Document change) {
    static Variation of(JsonNode override) {
        return new Variation(
                LabelSelector.of(override.path("clusters")),
                Rule.of(override.path("objects")),
                Document.of(override.<ObjectNode>deepCopy().remove(List.of("clusters", "objects"))));
    }

    Match test(Subject subject, Edge edge) {
        Match onEdge = edges.test(edge.labels());
        return onEdge == Match.NO ? onEdge : onEdge.and(objects.test(subject));
    }
}
