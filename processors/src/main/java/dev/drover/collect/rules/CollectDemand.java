package dev.drover.collect.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.spi.CollectRule;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What the policies ask to be collected from one edge. */
public record CollectDemand(List<Request> requests) {
    public static final CollectDemand NONE = new CollectDemand(List.of());

    /** The type of Secret that holds a ServiceAccount's credentials, and is never collected. */
    static final String TOKEN_TYPE = "kubernetes.io/service-account-token";

    /** How a policy stands to the edge. */
    public enum Standing {
        CHOSEN,
        /** The policy has no choice of edges in force, and its last choice had this edge. */
        CHOSEN_BEFORE,
        /** The policy has no choice of edges in force, and its next choice could have this edge. */
        POSSIBLE
    }

    /** One rule of one policy. Unless the edge is chosen, the rule keeps mirrors as they are, and makes none. */
    public record Request(ObjectKey policy, CollectRule rule, Standing standing) {}

    public CollectDemand {
        requests = List.copyOf(requests);
    }

    public boolean isEmpty() {
        return requests.isEmpty();
    }

    /** The part of the demand that bears on one object, whatever its labels. */
    public CollectDemand concerning(ObjectKey original) {
        return where(request -> request.rule().mightMatch(original));
    }

    /** The part of the demand that is in force. */
    public CollectDemand chosen() {
        return where(request -> request.standing() == Standing.CHOSEN);
    }

    /** The part of the demand that needs watches. They outlast the moment in which an edited policy chooses again. */
    public CollectDemand watched() {
        return where(request -> request.standing() != Standing.POSSIBLE);
    }

    public CollectDemand where(Predicate<Request> test) {
        return new CollectDemand(requests.stream().filter(test).toList());
    }

    public List<CollectRule> rules() {
        return requests.stream().map(Request::rule).distinct().toList();
    }

    public List<ObjectKey> policies() {
        return requests.stream().map(Request::policy).distinct().toList();
    }

    /** Whether an object of the edge is to be mirrored. The object needs only its kind, metadata and any type. */
    public MatchResult test(JsonNode object) {
        if (isExcluded(object)) {
            return MatchResult.NO;
        }
        ObjectKey key = ObjectKey.of(object);
        Map<String, String> labels = Json.stringMap(object.at("/metadata/labels"));
        MatchResult match = MatchResult.NO;
        for (Request request : requests) {
            MatchResult isInForce = request.standing() == Standing.CHOSEN ? MatchResult.YES : MatchResult.UNKNOWN;
            match = match.or(request.rule().test(key, labels).and(isInForce));
        }
        return match;
    }

    /** Whether an object is a token, or the copy of any hub or route, and so is never collected. */
    static boolean isExcluded(JsonNode object) {
        return Ownership.owner(object).isPresent() || Json.text(object, "type").equals(TOKEN_TYPE);
    }
}
