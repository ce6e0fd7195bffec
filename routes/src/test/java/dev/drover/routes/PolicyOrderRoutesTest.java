package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.routes.support.RolloutRouteTestBase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A policy that comes {@code after} another. */
class PolicyOrderRoutesTest extends RolloutRouteTestBase {
    private static final String DATABASE = "ConfigMap/shop/database";
    private static final String SPEC = "spec: {clusters: {selector: %s}, objects: [{names: [shop, %s]}], after: [%s]}";

    @BeforeEach
    void waitForADatabaseThatIsBroken() {
        paint("red");
        hub.put(DATABASE, "data: {colour: broken}");
        hub.put(POLICY, SPEC.formatted("{}", "settings", "other"));
        expectHeld(POLICY, "a", "comes after Propagation other, which does not exist");
    }

    @Test
    void onlyTheFirstDeliveryWaitsAndOnlyForItsOwnEdge() {
        hub.put(
                OTHER,
                SPEC.formatted("{matchExpressions: [{key: name, operator: In, values: [a, b]}]}", "database", ""));
        eventually(() -> assertThat(edges.get("a", DATABASE).isObject()).isTrue());
        expectHeld(POLICY, "b", "which is not ready on this edge");
        expectHeld(POLICY, "c", "which does not go to this edge");
        setReady("a", DATABASE, true);
        expectColours("red", "", "");
        setReady("a", DATABASE, false);
        eventually(() -> assertThat(hub.status(OTHER).path("problems")).hasSize(2));
        paint("blue");
        expectColours("blue", "", "");
    }

    @Test
    void aCycleIsAProblemOfEachPolicyInItUntilItIsBroken() {
        hub.put(DATABASE, "{}");
        hub.put(OTHER, SPEC.formatted("{}", "database", "shop"));
        expectHeld(POLICY, "c", "in a cycle: shop after other after shop");
        expectHeld(OTHER, "c", "in a cycle: other after shop after other");
        assertThat(colours()).containsOnly("");
        hub.put(OTHER, SPEC.formatted("{}", "database", ""));
        expectColours("red", "red", "red");
        eventually(() -> assertThat(hub.status(POLICY).has("problems")).isFalse());
    }
}
