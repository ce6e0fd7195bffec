package dev.drover.delivery.rules;

import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.fields.ManagedFields;
import dev.drover.edge.watch.ObservedCopyMapper;
import dev.drover.edge.watch.ValueInterner;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpdateMethodTest {
    private static final String WEB = "Deployment.apps/shop/web";

    /** The copy as an edge holds it, with the fields that Drover has applied to its spec. */
    private static ObjectNode held(String id, String spec, String owned) {
        ObjectNode live = object(id, "{metadata: {uid: u, resourceVersion: '7'}, spec: " + spec + "}");
        live.withObject("/metadata/annotations")
                .put(Ownership.REMOVAL, "Delete")
                .put(Ownership.POLICIES, Fixtures.ORIGIN.policies().get(0).id());
        live.withArray("/metadata/managedFields").add(ManagedFields.droversApply("v1", yaml("f:spec: " + owned)));
        return live;
    }

    private static Action decide(String spec, ObjectNode live, RequestOutcome previous) {
        ObjectKey key = ObjectKey.of(live);
        DesiredState.Put put = Fixtures.put(object(key.id(), "spec: " + spec), Fixtures.REFUSE);
        PlannerInput input = new PlannerInput(
                null,
                ObservedCopyMapper.of(key, live, new ValueInterner()),
                previous,
                List.of(),
                null,
                Set.of(),
                EdgeFeedback.NONE);
        return new ActionPlanner(Fixtures.HUB_ID).decide(key, put, input);
    }

    private static Action.Update afterReading(String spec, ObjectNode live) {
        assertThat(decide(spec, live, null)).isInstanceOf(Action.Get.class);
        return (Action.Update) decide(spec, live, new RequestOutcome.Found(CanonicalJson.of(live)));
    }

    @Test
    void anOrdinaryChangeIsOneApplyWithoutARead() {
        Action action = decide("{a: {b: 2}}", held(WEB, "{a: {b: 1}}", "{f:a: {f:b: {}}}"), null);
        assertThat(action)
                .isInstanceOfSatisfying(
                        Action.Update.class,
                        update -> assertThat(update.merge()).isNull());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{a: {}}",
                "{env: [{name: x}, {name: x}]}",
                "{ports: [{containerPort: 1}, {containerPort: 1, protocol: TCP}]}"
            })
    void whatAnApplyGetsWrongIsMergedIntoTheObjectAsItWasRead(String spec) {
        Action.Update update = afterReading(spec, held(WEB, "{a: {b: 1}}", "{f:a: {f:b: {}}}"));
        assertThat(update.merge()).isNotNull();
        assertThat(update.resourceVersion()).isEqualTo("7");
    }

    @Test
    void onePortNumberForTwoProtocolsIsNoRepeatedKey() {
        String spec = "{ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]}";
        assertThat(decide(spec, held(WEB, "{}", "{}"), null)).isInstanceOf(Action.Update.class);
    }

    @Test
    void aPodKeepsWhatItsEdgeAmended() {
        ObjectNode live = held(
                "Pod/shop/solo",
                "{nodeSelector: {a: b, edge: x}, containers: [{name: m, image: old}]}",
                "{f:nodeSelector: {}, f:containers: {'k:{\"name\":\"m\"}': {f:name: {}, f:image: {}}}}");
        Action.Update update = afterReading("{nodeSelector: {a: b}, containers: [{name: m, image: new}]}", live);
        assertThat(update.merge().merged(update.put().stamped(1), live).path("spec"))
                .isEqualTo(yaml("{nodeSelector: {a: b, edge: x}, containers: [{name: m, image: new}]}"));
    }

    @Test
    void aHeadlessServiceThatShouldHaveAnAddressIsRejected() {
        ObjectNode live = held("Service/shop/web", "{clusterIP: None}", "{f:clusterIP: {}}");
        assertThat(((Action.NoOp) decide("{type: ClusterIP}", live, null))
                        .problem()
                        .reason())
                .isEqualTo(ProblemReason.REJECTED);
        assertThat(decide("{clusterIP: None}", live, null)).isInstanceOf(Action.Update.class);
    }
}
