package dev.drover.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.HubObject;
import dev.drover.model.LabelSelector;
import dev.drover.model.Match;
import dev.drover.model.Site;
import dev.drover.model.Subject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a Propagation's {@code overrides}.
 *
 * @param placeholders null unless it substitutes
 */
record Variation(
        LabelSelector edges,
        Rule objects,
        Document change,
        @Nullable Placeholders placeholders) {
    static Variation of(JsonNode override) {
        return new Variation(
                LabelSelector.of(override.path("clusters")),
                Rule.of(override.path("objects")),
                Document.of(override.<ObjectNode>deepCopy().retain("merge", "patch")),
                override.path("substitute").asBoolean() ? new Placeholders() : null);
    }

    Match test(Subject subject, Edge edge) {
        Match onEdge = edges.test(edge.labels());
        return onEdge == Match.NO ? onEdge : onEdge.and(objects.test(subject));
    }

    /** What it does to one copy, after these changes of its own policy. Empty if there is nothing to substitute. */
    Optional<Document> changeFor(HubObject object, Site site, List<Document> own) {
        if (placeholders == null) {
            return Optional.of(change);
        }
        Stream<Document> earlier = site.earlier().stream().flatMap(claim -> claim.changes().stream());
        return placeholders.lookUp(object, Stream.concat(earlier, own.stream()), site);
    }
}
