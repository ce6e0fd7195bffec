package dev.drover.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Catalog;
import dev.drover.model.Document;
import dev.drover.model.HelmRelease;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.LabelSelector;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import dev.drover.model.Subject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** One entry of a Propagation's {@code objects} or {@code except}. Its tests are ANDed; an absent one passes. */
record Rule(
        Optional<String> apiGroup,
        List<String> kinds,
        Set<String> namespaces,
        Optional<LabelSelector> namespaceSelector,
        Set<String> names,
        LabelSelector selector,
        Optional<HelmRelease> release,
        Document fields) {

    static Rule of(JsonNode rule) {
        return new Rule(
                Optional.ofNullable(rule.path("apiGroup").textValue()),
                Json.strings(rule.path("kinds")),
                Set.copyOf(Json.strings(rule.path("namespaces"))),
                Optional.ofNullable(rule.get("namespaceSelector")).map(LabelSelector::of),
                Set.copyOf(Json.strings(rule.path("names"))),
                LabelSelector.of(rule.path("selector")),
                Optional.ofNullable(rule.path("helmRelease").textValue()).map(HelmRelease::parse),
                Document.of(rule));
    }

    Match test(Subject subject) {
        return test(subject, each -> each.contains(subject));
    }

    /** An exception needs no record of a release, so that an object is not sent because the record is late or lost. */
    Match testAsException(Subject subject) {
        return test(subject, each -> each.isAnnotatedOn(subject.object()) ? Match.YES : each.contains(subject));
    }

    /** Whether the rule would match an object, if the record of its Helm release listed it. */
    boolean lacksOnlyHelmRecord(Subject subject) {
        return test(subject) == Match.NO && testAsException(subject) == Match.YES;
    }

    private Match test(Subject subject, Function<HelmRelease, Match> inRelease) {
        HubObject object = subject.object();
        if (!admits(object.key()) || !admits(subject.resource())) {
            return Match.NO;
        }
        Map<String, String> labels = subject.namespaceLabels();
        Match inNamespace = namespaceSelector
                .filter(each -> !each.isEmpty())
                .map(each -> labels == null ? Match.UNKNOWN : each.test(labels))
                .orElse(Match.YES);
        return inNamespace
                .and(selector.test(object.labels()))
                .and(release.map(inRelease).orElse(Match.YES));
    }

    /** The first field that would rule the object out if the rule had no other. */
    Optional<String> mismatch(Subject subject) {
        return fields.tree()
                .propertyStream()
                .filter(field ->
                        of(Json.object().set(field.getKey(), field.getValue())).test(subject) == Match.NO)
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** Whether it names a namespace or a release, as it must to select anything in a guarded namespace. */
    boolean isOutright() {
        return !namespaces.isEmpty() || release.isPresent();
    }

    /** The tests that need only the kind. */
    boolean admits(Resource resource) {
        boolean needsNamespace = !namespaces.isEmpty() || namespaceSelector.isPresent();
        return apiGroup.map(resource.kind().group()::equalsIgnoreCase).orElse(true)
                && (kinds.isEmpty() || kinds.stream().anyMatch(resource::isCalled))
                && (!needsNamespace
                        || resource.isNamespaced()
                        || resource.kind().equals(Kind.NAMESPACE));
    }

    /** Those of its {@code kinds} that name no kind of a hub's, in its {@code apiGroup} if it has one. */
    Stream<String> unknownKinds(Catalog hubKinds) {
        return kinds.stream()
                .filter(word -> hubKinds.resources().values().stream()
                        .noneMatch(resource -> resource.isCalled(word)
                                && apiGroup.map(resource.kind().group()::equalsIgnoreCase)
                                        .orElse(true)));
    }

    /** Whether every object of a kind passes. */
    boolean matchesAll(Resource resource) {
        return admits(resource)
                && fields.tree().remove(List.of("apiGroup", "kinds")).isEmpty();
    }

    /** The tests that need only the identity. */
    boolean admits(ObjectKey key) {
        return admitsNamespace(key.is(Kind.NAMESPACE) ? key.name() : key.namespace())
                && (names.isEmpty() || names.contains(key.name()));
    }

    boolean admitsNamespace(String namespace) {
        return namespaces.isEmpty() || namespaces.contains(namespace);
    }
}
