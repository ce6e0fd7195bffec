package dev.drover.delivery.fields;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.SyncOptions;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.EdgeFeedback;
import dev.drover.delivery.rules.PlannerInput;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.delivery.rules.UpdateMethod;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How fields that are left to the edge are hashed, judged and sent. */
class EdgeOwnedMergeTest {
    private static final String ID = "Widget.example.com/shop/w";

    private static DesiredState.Put put(String spec, String... pointers) {
        return Fixtures.put(
                Fixtures.object(ID, "spec: " + spec),
                new SyncOptions(false, DeletionPolicy.DELETE, false, false, List.of(pointers), false));
    }

    /** The owners are the parts of Drover's and of another's field set below {@code spec}. */
    private static Action.Update update(DesiredState.Put put, String live, String drovers, String others) {
        String fields = """
                spec: %s
                metadata:
                  uid: u
                  resourceVersion: '9'
                  labels: {theirs: a}
                  managedFields:
                    - {manager: drover, operation: Apply, fieldsV1: {'f:spec': %s}}
                    - {manager: other, operation: Update, fieldsV1: {'f:spec': %s}}
                """.formatted(live, drovers, others);
        return (Action.Update) decide(
                new Action.Update(put, "u", null),
                new RequestOutcome.Found(CanonicalJson.of(Fixtures.object(ID, fields))));
    }

    private static Action decide(Action.Update update, RequestOutcome previous) {
        return new UpdateMethod(new DriftResultCache(), new RepeatedListKeys())
                .decide(
                        Fixtures.key(ID),
                        update,
                        new PlannerInput(null, null, previous, List.of(), null, Set.of(), EdgeFeedback.NONE));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            only Drover owns it | {n: 3, v: 2} | {n: 1, v: 1} | {f:n: {}, f:v: {}} | {f:x: {}} | {n: 1, v: 2}
            another has taken it | {n: 3, v: 2} | {n: 4, v: 1} | {f:v: {}} | {f:n: {}} | {v: 2}
            the edge removed it | {n: 3, v: 2} | {v: 1} | {f:v: {}} | {f:x: {}} | {v: 2}
            the hub dropped it | {v: 2} | {n: 1, v: 1} | {f:n: {}, f:v: {}} | {f:x: {}} | {n: 1, v: 2}
            it is in an atomic map | {n: 3, v: 2} | {n: 4, v: 1} | {} | {} | {n: 4, v: 2}
            """)
    void aFieldIsRepeatedWhereLeavingItOutWouldLoseIt(
            String name, String render, String live, String drovers, String others, String sent) {
        Action.Update update = update(put(render, "/spec/n"), live, drovers, others);
        assertThat(update.put().body().tree().path("spec")).isEqualTo(yaml(sent));
        assertThat(update).returns("9", Action.Update::resourceVersion).returns(false, Action.Update::isAdoption);
    }

    @Test
    void itemsPairUpByTheirKeysAndANewOneGetsTheHubsValue() {
        Action.Update update = update(
                put("{hooks: [{id: new, ca: hub}, {id: b, ca: hub}, {id: a, ca: hub}]}", "/spec/hooks/*/ca"),
                "{hooks: [{id: a, ca: injected}, {id: b, ca: first}]}",
                "{f:hooks: {'k:{\"id\":\"a\"}': {f:id: {}}, 'k:{\"id\":\"b\"}': {f:id: {}, f:ca: {}}}}",
                "{f:hooks: {'k:{\"id\":\"a\"}': {f:ca: {}}}}");
        assertThat(update.put().body().tree().path("spec"))
                .isEqualTo(yaml("{hooks: [{id: new, ca: hub}, {id: b, ca: first}, {id: a}]}"));
    }

    @Test
    void anAtomicListIsSentWholeWithTheEdgesValuesInIt() {
        Action.Update update = update(
                put("{pools: [{name: b, size: 1, v: 2}, {name: a, v: 2}]}", "/spec/pools/*/size"),
                "{pools: [{name: a, size: 5, v: 1}, {name: b, size: 7, v: 1}]}",
                "{f:x: {}}",
                "{f:pools: {}}");
        assertThat(update.put().body().tree().path("spec"))
                .isEqualTo(yaml("{pools: [{name: b, size: 7, v: 2}, {name: a, size: 5, v: 2}]}"));
    }

    @Test
    void theMarksTravelThoughAllMetadataIsTheEdges() {
        DesiredState.Put put = put("{v: 2}", "/metadata/labels", "/metadata/annotations");
        ObjectNode sent =
                update(put, "{v: 1}", "{f:v: {}}", "{f:x: {}}").put().body().tree();
        assertThat(Ownership.isOwnedBy(Fixtures.HUB_ID, sent)).isTrue();
        assertThat(Ownership.annotation(sent, Ownership.HASH)).isEqualTo(put.hash());
    }

    @Test
    void theCopyIsReadFirstAndMustBeTheOneThatWasSeen() {
        Action.Update update = new Action.Update(put("{n: 1}", "/spec/n"), "u", null);
        assertThat(decide(update, null)).isEqualTo(new Action.Get());
        RequestOutcome successor =
                new RequestOutcome.Found(CanonicalJson.of(Fixtures.object(ID, "metadata: {uid: other}")));
        assertThat(decide(update, successor)).isInstanceOf(Action.Wait.class);
        assertThat(decide(update, new RequestOutcome.Absent())).isInstanceOf(Action.Wait.class);
    }

    @Test
    void aChangeToSuchAFieldIsNoChangeOnTheHubOrOnTheEdge() {
        DesiredState.Put put = put("{scale: {n: 1}, v: 1}", "/spec/scale/n");
        assertThat(put.hash())
                .isEqualTo(put("{scale: {n: 2}, v: 1}", "/spec/scale/n").hash());
        assertThat(put.hash()).isNotEqualTo(put("{scale: {n: 1}, v: 1}").hash());
        ObjectNode footprint = yaml("{f:metadata: [], f:spec: {f:v: [true]}}");
        footprint.withArrayProperty("f:metadata").add(put.body().tree().path("metadata"));
        assertThat(DriftResult.of(put, CanonicalJson.of(footprint)).hasDrifted())
                .isFalse();
        assertThat(DriftResult.of(put("{scale: {n: 1}, v: 1}"), CanonicalJson.of(footprint))
                        .hasDrifted())
                .isTrue();
    }
}
