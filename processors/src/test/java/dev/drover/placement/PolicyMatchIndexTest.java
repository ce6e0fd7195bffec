package dev.drover.placement;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.InMemoryHubState;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.spi.Policy;
import dev.drover.state.CopyIndex;
import dev.drover.state.HubCache;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the index, after each of many random edits, with matching every object against every policy anew. */
class PolicyMatchIndexTest {

    private static final List<String> NAMESPACES = List.of("a", "b", "c");
    private static final String WIDGETS = "CustomResourceDefinition.apiextensions.k8s.io//widgets.example.com";

    private final InMemoryHubState state = new InMemoryHubState(new DroverDialect());
    private final HubCache hub = state.hub;
    private final PolicyMatchIndex index = new PolicyMatchIndex(hub);
    private final DependentsBean dependents = new DependentsBean(hub, index, new CopyIndex(), new EdgeSecretIndex());

    static LongStream seeds() {
        return LongStream.range(0, 30);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noOrderOfEditsLeavesAnOutdatedMatch(long seed) {
        Random random = new Random(seed);
        NAMESPACES.forEach(name -> state.put("Namespace//" + name, "{}"));
        state.put(WIDGETS, "spec: {group: example.com, names: {kind: Widget, plural: widgets}}");

        for (int step = 0; step < 150; step++) {
            ObjectKey edited = edit(random);
            followEvent(edited);
            if (random.nextInt(3) == 0) { // Several edits may come before anything is read.
                assertSameAsFromScratch();
            }
        }
    }

    private ObjectKey edit(Random random) {
        String namespace = pick(random, "a", "b", "c");
        String name = pick(random, "x", "y");
        String labels = "metadata: {labels: {tier: %s}}".formatted(pick(random, "web", "db"));
        String rule = pick(
                random,
                "{kinds: [Deployment]}",
                "{names: [x]}",
                "{selector: {matchLabels: {tier: web}}}",
                "{namespaceSelector: {matchLabels: {tier: db}}}",
                "{namespaces: [%s], names: [y]}".formatted(namespace));
        String spec = "spec: {objects: [%s], dependencies: %s}".formatted(rule, random.nextBoolean());
        String pod = "spec: {template: {spec: {containers: [{name: c}], volumes: [{name: v, configMap: {name: %s}}]}}}"
                .formatted(pick(random, "x", "y"));
        String grant =
                pick(random, "namespaces: [%s]".formatted(namespace), "namespaceSelector: {matchLabels: {tier: web}}");
        List<Map.Entry<String, String>> choices = List.of(
                Map.entry("Namespace//" + namespace, labels),
                Map.entry("ConfigMap/" + namespace + "/" + name, labels),
                Map.entry("Widget.example.com/" + namespace + "/" + name, labels),
                Map.entry("Deployment.apps/" + namespace + "/" + name, "{" + labels + ", " + pod + "}"),
                Map.entry(Kind.TEAM_PROPAGATION + "/" + namespace + "/" + name, spec),
                Map.entry(Fixtures.PROPAGATION + "//" + name, spec),
                Map.entry(Kind.EDGE_GRANT + "//" + name, "spec: {" + grant + "}"));
        Map.Entry<String, String> choice = choices.get(random.nextInt(choices.size()));
        if (random.nextInt(4) == 0) {
            hub.remove(key(choice.getKey()));
        } else {
            state.put(choice.getKey(), choice.getValue());
        }
        return key(choice.getKey());
    }

    private static String pick(Random random, String... values) {
        return values[random.nextInt(values.length)];
    }

    /** Reads what the routes read on a watch event. For a policy, that is nothing until it has chosen its edges. */
    private void followEvent(ObjectKey edited) {
        if (!dependents.isPolicy(edited)) {
            index.of(edited);
            dependents.contentsOf(edited).forEach(index::of);
            if (edited.is(Kind.EDGE_GRANT)) {
                NAMESPACES.forEach(name -> hub.keysIn(name).forEach(index::of));
            }
            dependents.unplacedDependencies().forEach(index::markPlaced);
        }
    }

    private void assertSameAsFromScratch() {
        PolicyMatchIndex fresh = new PolicyMatchIndex(hub);
        List<ObjectKey> objects = hub.keys().toList();
        for (ObjectKey policy : hub.policies().keySet()) {
            assertThat(index.objectsOf(policy))
                    .as("the objects of %s", policy)
                    .containsExactlyInAnyOrderElementsOf(objects.stream()
                            .filter(object -> fresh.of(object).policyKeys().contains(policy))
                            .toList());
        }
        for (ObjectKey object : objects) {
            MatchingPolicies matches = index.of(object);
            assertThat(matches).as("the matches of %s", object).isEqualTo(fresh.of(object));
            assertThat(matches.matching().stream()
                            .filter(each -> !matches.neededBy().contains(each.key())))
                    .containsExactlyElementsOf(byRulesOfAllPolicies(object));
        }
    }

    private List<Policy> byRulesOfAllPolicies(ObjectKey object) {
        return hub.get(object)
                .filter(any -> !hub.isInDeletedNamespace(object))
                .flatMap(hub::candidate)
                .map(candidate -> MatchingPolicies.of(candidate, hub.policies().values(), hub.dialects())
                        .matching())
                .orElse(List.of());
    }
}
