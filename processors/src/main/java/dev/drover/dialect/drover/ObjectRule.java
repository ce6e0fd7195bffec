package dev.drover.dialect.drover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.spi.HelmRelease;
import dev.drover.spi.SelectionCandidate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An entry of a Propagation's {@code objects} or {@code except}. An object must pass every test that it sets. */
record ObjectRule(
        Optional<String> apiGroup,
        List<String> kinds,
        Set<String> namespaces,
        Optional<LabelSelector> namespaceSelector,
        Set<String> names,
        LabelSelector selector,
        Optional<HelmRelease> release,
        CanonicalJson fields) {
    static ObjectRule of(JsonNode rule) {
        return new ObjectRule(
                Optional.ofNullable(rule.path("apiGroup").textValue()),
                Json.strings(rule.path("kinds")),
                Set.copyOf(Json.strings(rule.path("namespaces"))),
                Optional.ofNullable(rule.get("namespaceSelector")).map(LabelSelector::of),
                Set.copyOf(Json.strings(rule.path("names"))),
                LabelSelector.of(rule.path("selector")),
                Optional.ofNullable(rule.path("helmRelease").textValue()).map(HelmRelease::parse),
                CanonicalJson.of(rule));
    }

    MatchResult test(SelectionCandidate candidate) {
        return test(candidate, each -> each.contains(candidate));
    }

    /** An exception does not need Helm's record, so that a late or lost record never causes an object to be sent. */
    MatchResult testAsException(SelectionCandidate candidate) {
        return test(
                candidate, each -> each.isAnnotatedOn(candidate.object()) ? MatchResult.YES : each.contains(candidate));
    }

    /** Whether the rule would match an object, if the record of its Helm release listed it. */
    boolean lacksOnlyHelmRecord(SelectionCandidate candidate) {
        return test(candidate) == MatchResult.NO && testAsException(candidate) == MatchResult.YES;
    }

    private MatchResult test(SelectionCandidate candidate, Function<HelmRelease, MatchResult> inRelease) {
        HubObject object = candidate.object();
        if (!mightMatch(object.key()) || !mightMatch(candidate.resource())) {
            return MatchResult.NO;
        }
        Map<String, String> labels = candidate.namespaceLabels();
        MatchResult inNamespace = namespaceSelector
                .filter(each -> !each.isEmpty())
                .map(each -> labels == null ? MatchResult.UNKNOWN : each.test(labels))
                .orElse(MatchResult.YES);
        MatchResult byLabels = inNamespace.and(selector.test(object.labels()));
        return byLabels.and(release.map(inRelease).orElse(MatchResult.YES));
    }

    /** The first field that would rule the object out if the rule had no other. */
    Optional<String> mismatch(SelectionCandidate candidate) {
        ObjectNode all = fields.tree();
        Predicate<String> rulesOut = name -> of(all.deepCopy().retain(name)).test(candidate) == MatchResult.NO;
        return all.propertyStream().map(Map.Entry::getKey).filter(rulesOut).findFirst();
    }

    /** Whether the rule names a namespace or a release, as it must to select anything in a kube-* namespace. */
    boolean isExplicit() {
        return !namespaces.isEmpty() || release.isPresent();
    }

    /** Whether the rule names a namespace, in its list or as that of its Helm release. */
    boolean names(String namespace) {
        return namespaces.contains(namespace)
                || release.filter(each -> each.namespace().equals(namespace)).isPresent();
    }

    /** Runs the tests that need only the kind. */
    boolean mightMatch(ApiResource resource) {
        boolean needsNamespace = !namespaces.isEmpty() || namespaceSelector.isPresent();
        boolean hasNamespace = resource.isNamespaced() || resource.kind().equals(Kind.NAMESPACE);
        return isOfGroup(resource)
                && (kinds.isEmpty() || kinds.stream().anyMatch(resource::isCalled))
                && (!needsNamespace || hasNamespace);
    }

    /** The entries of {@code kinds} that name no kind on the hub, within the rule's {@code apiGroup} if it has one. */
    Stream<String> unknownKinds(ApiDiscovery discovery) {
        return kinds.stream()
                .filter(spelling -> discovery.resources().values().stream()
                        .noneMatch(resource -> resource.isCalled(spelling) && isOfGroup(resource)));
    }

    private boolean isOfGroup(ApiResource resource) {
        return apiGroup.map(resource.kind().group()::equalsIgnoreCase).orElse(true);
    }

    boolean matchesAll(ApiResource resource) {
        return mightMatch(resource)
                && fields.tree().remove(List.of("apiGroup", "kinds")).isEmpty();
    }

    /** Runs the tests that need only the namespace and the name. */
    boolean mightMatch(ObjectKey key) {
        return allowsNamespace(key.ownNamespace()) && (names.isEmpty() || names.contains(key.name()));
    }

    boolean allowsNamespace(String namespace) {
        return namespaces.isEmpty() || namespaces.contains(namespace);
    }
}
