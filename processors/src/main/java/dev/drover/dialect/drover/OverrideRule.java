package dev.drover.dialect.drover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
import dev.drover.core.Ownership;
import dev.drover.spi.OverrideContext;
import dev.drover.spi.SelectionCandidate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a Propagation's {@code overrides}, which patches the copies of matching objects on matching edges.
 *
 * @param withoutObjects the entry as a revision stores it beside each object that it matches
 * @param placeholders null unless the entry sets {@code substitute}
 */
record OverrideRule(
        LabelSelector edges,
        ObjectRule objects,
        CanonicalJson change,
        CanonicalJson withoutObjects,
        @Nullable Placeholders placeholders) {
    static OverrideRule of(JsonNode override) {
        return new OverrideRule(
                LabelSelector.of(override.path("clusters")),
                ObjectRule.of(override.path("objects")),
                CanonicalJson.of(override.<ObjectNode>deepCopy().retain("merge", "patch")),
                CanonicalJson.of(override.<ObjectNode>deepCopy().without("objects")),
                override.path("substitute").asBoolean() ? new Placeholders() : null);
    }

    MatchResult test(SelectionCandidate candidate, EdgeClusterSpec edge) {
        MatchResult onEdge = edges.test(edge.labels());
        return onEdge == MatchResult.NO ? onEdge : onEdge.and(objects.test(candidate));
    }

    /** The change to one copy, after its own policy's earlier changes. Empty if there is nothing to substitute. */
    Optional<CanonicalJson> changeFor(
            HubObject object, OverrideContext context, List<CanonicalJson> own, boolean mayReadSecrets) {
        if (placeholders == null) {
            return Optional.of(change);
        }
        Stream<CanonicalJson> earlier = context.earlier().stream().flatMap(request -> request.overrides().stream());
        return placeholders.lookUp(object, Stream.concat(earlier, own.stream()), context, mayReadSecrets);
    }

    /**
     * A Propagation's overrides with their nulls, each of which removes a field. A client-side {@code kubectl apply}
     * keeps those only in its last-applied annotation, which is used if it differs from the spec by nothing but nulls.
     */
    static JsonNode withNulls(JsonNode propagation) {
        JsonNode stored = propagation.at("/spec/overrides");
        JsonNode applied = Json.tryParse(Ownership.annotation(propagation, Ownership.LAST_APPLIED))
                .at("/spec/overrides");
        return dropNulls(applied.deepCopy()).equals(stored) ? applied : stored;
    }

    private static JsonNode dropNulls(JsonNode value) {
        if (value instanceof ObjectNode map) {
            map.removeNulls();
        }
        value.forEach(OverrideRule::dropNulls);
        return value;
    }
}
