package dev.drover.collect.rules;

import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Kind;
import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.spi.CollectRule;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class WatchScopeTest {
    private static final List<String> NAMESPACES =
            IntStream.range(0, 12).mapToObj(number -> "ns-" + number).toList();

    private static List<WatchScope> covering(String... rules) {
        return WatchScope.covering(
                Stream.of(rules).map(rule -> CollectRule.of(yaml(rule))).toList());
    }

    @Test
    void theEdgeFiltersByWhatAllRulesRequire() {
        assertThat(covering(
                        "{kinds: [Secret], namespaces: [shop], names: [db], selector: {matchLabels: {a: b, c: d}}}",
                        "{kinds: [Secret], namespaces: [shop], names: [db], selector: {matchLabels: {a: b}}}"))
                .singleElement()
                .extracting(WatchScope::toString, WatchScope::labelSelector, WatchScope::fieldSelector)
                .containsExactly("Secret shop/*", "a=b", "metadata.name=db,type!=kubernetes.io/service-account-token");
    }

    @Test
    void aReservedNamespaceIsNotWatched() {
        assertThat(covering("{kinds: [Secret], namespaces: [kube-system, drover-system], selector: {}}"))
                .isEmpty();
    }

    @Provide
    Arbitrary<List<CollectRule>> rules() {
        return Combinators.combine(
                        Arbitraries.of(Kind.SECRET, Kind.CONFIG_MAP).set().ofMinSize(1),
                        Arbitraries.of(NAMESPACES).set().ofMinSize(1),
                        Arbitraries.of("a", "b").set(),
                        Arbitraries.of("{}", "matchLabels: {app: web}", "matchLabels: {app: db}")
                                .map(selector -> LabelSelector.of(yaml(selector))))
                .as(CollectRule::new)
                .list()
                .ofMaxSize(4);
    }

    @Property(seed = "12", tries = 100)
    void eachMatchIsShownByExactlyOneOfFewWatches(@ForAll("rules") List<CollectRule> rules) {
        List<WatchScope> scopes = WatchScope.covering(rules);

        assertThat(scopes).hasSizeLessThanOrEqualTo(2 * WatchScope.MAX_NAMESPACES);
        for (String namespace : NAMESPACES) {
            for (String id : List.of("Secret/%s/a", "Secret/%s/c", "ConfigMap/%s/b")) {
                ObjectNode object = object(id.formatted(namespace), "metadata: {labels: {app: web}}");
                ObjectKey key = ObjectKey.of(object);
                boolean isMatch =
                        rules.stream().anyMatch(rule -> rule.test(key, Map.of("app", "web")) == MatchResult.YES);
                assertThat(scopes)
                        .filteredOn(scope -> Set.of("", "app=web").contains(scope.labelSelector()))
                        .filteredOn(
                                scope -> scope.fieldSelector().matches("|type.*|metadata.name=" + key.name() + ".*"))
                        .filteredOn(scope -> !scope.rulesMatching(object).isEmpty())
                        .hasSize(isMatch ? 1 : 0);
            }
        }
    }
}
