package dev.drover.collect.rules;

import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.collect.rules.CollectDemand.Request;
import dev.drover.collect.rules.CollectDemand.Standing;
import dev.drover.core.MatchResult;
import dev.drover.spi.CollectRule;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CollectDemandTest {
    private static Request request(String rule, Standing standing) {
        return new Request(key("Propagation.drover.dev//shop"), CollectRule.of(yaml(rule)), standing);
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            Secret/shop/db          | {}                                                            | YES
            ConfigMap/shop/db       | {}                                                            | NO
            Secret/other/db         | {}                                                            | NO
            Secret/shop/other       | {}                                                            | NO
            Secret/kube-system/db   | {}                                                            | NO
            Secret/drover-agent/db  | {}                                                            | NO
            Secret/shop/db          | type: kubernetes.io/service-account-token                     | NO
            Secret/shop/db          | metadata: {labels: {skip: x}}                                 | NO
            Secret/shop/db          | metadata: {labels: {drover.dev/released-by: hub-1}}           | YES
            """)
    void anObjectIsCollectedIfItPassesEveryTestAndIsNoToken(String id, String fields, MatchResult match) {
        String rule = """
                {kinds: [Secret], namespaces: [shop, kube-system, drover-agent], names: [db],
                 selector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}}
                """;

        assertThat(new CollectDemand(List.of(request(rule, Standing.CHOSEN))).test(object(id, fields)))
                .isEqualTo(match);
    }

    @ParameterizedTest
    @CsvSource({"Secret/shop/db, NO", "Database.example.com/shop/db, YES"})
    void aCopyIsNotCollectedButAnObjectThatInheritedACopysMarksIs(String named, MatchResult match) {
        Request all = request("{kinds: [Secret], namespaces: [shop], selector: {}}", Standing.CHOSEN);
        String marks = "metadata: {labels: {drover.dev/hub: any}, annotations: {drover.dev/object: %s}}";

        assertThat(new CollectDemand(List.of(all)).test(object("Secret/shop/db", marks.formatted(named))))
                .isEqualTo(match);
    }

    @ParameterizedTest
    @CsvSource({"CHOSEN_BEFORE", "POSSIBLE"})
    void aPolicyWithoutAChoiceLeavesItsMatchesUnknown(Standing standing) {
        CollectDemand demand =
                new CollectDemand(List.of(request("{kinds: [Secret], namespaces: [shop], names: [db]}", standing)));

        assertThat(demand.test(object("Secret/shop/db", "{}"))).isEqualTo(MatchResult.UNKNOWN);
        assertThat(demand.test(object("Secret/shop/other", "{}"))).isEqualTo(MatchResult.NO);
    }

    @Test
    void aMalformedSelectorIsNoMismatch() {
        String rule = "{kinds: [Secret], namespaces: [shop], selector: {matchExpressions: [{key: a, operator: Is}]}}";

        assertThat(new CollectDemand(List.of(request(rule, Standing.CHOSEN))).test(object("Secret/shop/db", "{}")))
                .isEqualTo(MatchResult.UNKNOWN);
    }
}
