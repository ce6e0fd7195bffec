package dev.drover.monitor.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemSample;
import dev.drover.monitor.rules.FleetQueries;
import dev.drover.monitor.rules.ListPage;
import dev.drover.monitor.rules.ListedCopy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A request for one of the lists in the fleet page's panel. A parameter that it lacks is empty. */
record PanelRequest(String path, String policy, String edge, String object, String image, String text, int offset) {
    private static final String PROBLEMS = "/problems.json";
    private static final String COPIES = "/copies.json";
    private static final String SEARCH = "/search.json";

    static final Set<String> PATHS = Set.of(PROBLEMS, COPIES, SEARCH, "/timeline.json");

    static PanelRequest of(String path, UnaryOperator<String> parameter, int offset) {
        return new PanelRequest(
                path,
                parameter.apply("policy"),
                parameter.apply("edge"),
                parameter.apply("object"),
                parameter.apply("image"),
                parameter.apply("text"),
                offset);
    }

    /** What is wrong with the request, if anything. */
    Optional<String> mistake() {
        boolean isNamed =
                switch (path) {
                    case PROBLEMS -> !policy.isEmpty() || !edge.isEmpty();
                    case COPIES -> !edge.isEmpty() || ObjectKey.parse(object).isPresent();
                    default -> true;
                };
        if (!isNamed || (!policy.isEmpty() && ObjectKey.parse(policy).isEmpty())) {
            return Optional.of("Name an edge, the id of a policy or an object, or both.");
        }
        return path.equals(SEARCH) && text.isBlank() ? Optional.of("Give a text to search for.") : Optional.empty();
    }

    List<String> cacheKey() {
        return List.of(path, policy, edge, object, image, text, String.valueOf(offset));
    }

    JsonNode answer(FleetQueries queries) {
        Optional<ObjectKey> key = ObjectKey.parse(policy);
        return switch (path) {
            case PROBLEMS -> PanelJson.problems(problems(queries, key), offset, queries);
            case COPIES -> PanelJson.page(copies(queries, key), PanelJson::copy);
            case SEARCH -> PanelJson.page(queries.search(text, offset), PanelJson::found);
            default -> PanelJson.page(queries.timeline(key, edge, offset), PanelJson::event);
        };
    }

    private ProblemSample problems(FleetQueries queries, Optional<ObjectKey> policyKey) {
        return policyKey
                .map(key -> edge.isEmpty() ? queries.problemsOfPolicy(key) : queries.problems(key, edge))
                .orElseGet(() -> queries.problemsOnEdge(edge));
    }

    private ListPage<ListedCopy> copies(FleetQueries queries, Optional<ObjectKey> policyKey) {
        return ObjectKey.parse(object)
                .map(key -> queries.copiesOf(key, image, offset))
                .orElseGet(() -> queries.copiesOn(edge, policyKey, offset));
    }
}
