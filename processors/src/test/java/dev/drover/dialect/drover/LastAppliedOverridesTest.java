package dev.drover.dialect.drover;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Ownership;
import org.junit.jupiter.api.Test;

/** Checks that the nulls which kubectl drops from overrides are recovered. */
class LastAppliedOverridesTest {
    private static final String APPLIED = "spec: {overrides: [{merge: {data: {a: null, b: x}}}]}";

    private static JsonNode mergeOf(String stored) {
        ObjectNode propagation = yaml("spec: {overrides: [{merge: " + stored + "}]}");
        propagation
                .withObject("/metadata/annotations")
                .put(Ownership.LAST_APPLIED, yaml(APPLIED).toString());
        return OverrideRule.withNulls(propagation).at("/0/merge");
    }

    @Test
    void aNullThatKubectlDroppedIsRecovered() {
        assertThat(mergeOf("{data: {b: x}}")).isEqualTo(yaml("data: {a: null, b: x}"));
    }

    @Test
    void overridesThatWereChangedByOtherMeansAreTakenAsTheyAre() {
        assertThat(mergeOf("{data: {b: other}}")).isEqualTo(yaml("data: {b: other}"));
        assertThat(mergeOf("{data: {b: x, c: null}}")).isEqualTo(yaml("data: {b: x, c: null}"));
    }
}
