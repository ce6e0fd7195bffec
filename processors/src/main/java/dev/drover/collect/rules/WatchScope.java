package dev.drover.collect.rules;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.spi.CollectRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One watch on an edge, which serves all the rules for one kind in one namespace.
 *
 * @param namespace empty for all namespaces
 */
public record WatchScope(Kind kind, String namespace, Set<CollectRule> rules) {
    /** With more namespaces than this, one watch of the whole edge serves a kind. An agent's streams are limited. */
    static final int MAX_NAMESPACES = 8;

    /** Keeps a request's URL short. */
    private static final int MAX_LABELS = 8;

    /** The watches that together show every object which the rules match. No two of them show the same object. */
    public static List<WatchScope> covering(List<CollectRule> rules) {
        List<WatchScope> scopes = new ArrayList<>();
        for (Kind kind : List.of(Kind.CONFIG_MAP, Kind.SECRET)) {
            List<CollectRule> ofKind =
                    rules.stream().filter(rule -> rule.kinds().contains(kind)).toList();
            List<String> namespaces = ofKind.stream()
                    .flatMap(rule -> rule.namespaces().stream())
                    .filter(namespace -> !CollectRule.isReserved(namespace))
                    .distinct()
                    .toList();
            if (namespaces.size() > MAX_NAMESPACES) {
                scopes.add(new WatchScope(kind, "", Set.copyOf(ofKind)));
            } else {
                namespaces.forEach(namespace -> scopes.add(new WatchScope(kind, namespace, naming(namespace, ofKind))));
            }
        }
        return scopes;
    }

    private static Set<CollectRule> naming(String namespace, List<CollectRule> rules) {
        return rules.stream()
                .filter(rule -> rule.namespaces().contains(namespace))
                .collect(Collectors.toUnmodifiableSet());
    }

    public boolean contains(ObjectKey object) {
        return object.is(kind) && (namespace.isEmpty() || namespace.equals(object.namespace()));
    }

    /** The rules that may match an object, of which only the kind and the metadata are needed. */
    public Set<CollectRule> rulesMatching(JsonNode object) {
        ObjectKey key = ObjectKey.of(object);
        if (!contains(key) || CollectDemand.isExcluded(object)) {
            return Set.of();
        }
        Map<String, String> labels = Json.stringMap(object.at("/metadata/labels"));
        return rules.stream()
                .filter(rule -> rule.test(key, labels) != MatchResult.NO)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** The labels that every rule requires, so that the edge sends little that no rule matches. */
    public String labelSelector() {
        return common(rules.stream().map(WatchScope::requiredLabels).toList())
                .limit(MAX_LABELS)
                .collect(joining(","));
    }

    /** Metadata does not show a Secret's type, so the edge must leave the tokens out. */
    public String fieldSelector() {
        Stream<String> name =
                common(rules.stream().map(WatchScope::requiredName).toList());
        Stream<String> type = kind.equals(Kind.SECRET) ? Stream.of("type!=" + CollectDemand.TOKEN_TYPE) : Stream.of();
        return Stream.concat(name, type).collect(joining(","));
    }

    private static List<String> requiredLabels(CollectRule rule) {
        return rule.selector().requirements().stream()
                .filter(each -> each.operator().equals("In") && each.values().size() == 1)
                .map(each -> each.key() + "=" + each.values().iterator().next())
                .toList();
    }

    private static List<String> requiredName(CollectRule rule) {
        return rule.names().size() == 1
                ? List.of("metadata.name=" + rule.names().iterator().next())
                : List.of();
    }

    private static Stream<String> common(List<List<String>> termsOfEachRule) {
        return termsOfEachRule.get(0).stream()
                .filter(term -> termsOfEachRule.stream().allMatch(terms -> terms.contains(term)))
                .sorted();
    }

    /** The form that a problem names: {@code Secret shop/*}. */
    @Override
    public String toString() {
        return kind.name() + " " + (namespace.isEmpty() ? "*" : namespace) + "/*";
    }
}
