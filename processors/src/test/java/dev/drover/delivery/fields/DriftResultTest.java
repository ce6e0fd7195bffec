package dev.drover.delivery.fields;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.copy.DesiredState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriftResultTest {
    private static DriftResult fit(String render, String stored, String owned, String theirs, boolean isVerbatim) {
        ObjectNode object = yaml(stored);
        ArrayNode entries = object.withObjectProperty("metadata").putArray("managedFields");
        entries.addObject().put("manager", "drover").put("operation", "Apply").set("fieldsV1", yaml(owned));
        entries.addObject().put("manager", "other").put("operation", "Update").set("fieldsV1", yaml(theirs));
        DesiredState.Put put = new DesiredState.Put(
                CanonicalJson.of(yaml(render)), "h", Fixtures.REFUSE, Fixtures.ORIGIN, "v1", false, isVerbatim);
        return DriftResult.of(put, OwnedFieldSet.of(object));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            as sent         | a: {b: 1}       | a: {b: 1}       | f:a: {f:b: {}} | {}              | false
            mutated         | a: {b: 1}       | a: {b: 2}       | f:a: {f:b: {}} | {}              | false
            added to        | a: {b: 1}       | a: {b: 1, c: 2} | f:a: {f:b: {}} | f:a: {f:c: {}}  | false
            owned whole     | a: {b: 1}       | a: {b: 1}       | f:a: {}        | {}              | false
            empty, not kept | a: {}           | {}              | f:a: {}        | {}              | false
            empty, added to | a: {}           | a: {b: 1}       | f:a: {}        | f:a: {f:b: {}}  | false
            empty, replaced | a: {}           | a: {b: 1}       | {}             | f:a: {}         | true
            set added to    | a: []           | a: [x]          | {}       | f:a: {'v:"x"': {}}    | false
            list filled     | a: {b: []}      | a: {b: [x]}     | {}             | f:a: {f:b: {}}  | true
            taken           | a: {b: 1, c: 1} | a: {b: 2, c: 1} | f:a: {f:c: {}} | f:a: {f:b: {}}  | true
            last key taken  | a: {b: 1}       | a: {b: 2}       | f:a: {}        | f:a: {f:b: {}}  | true
            last key gone   | a: {b: 1}       | a: {}           | f:a: {}        | {}              | true
            removed         | a: 1            | {}              | {}             | {}              | true
            in a set        | a: [x]          | a: [y, x]       | f:a: {'v:"x"': {}} | {}          | false
            out of a set    | a: [x, y]       | a: [x]          | f:a: {'v:"x"': {}} | {}          | true
            defaulted key   | a: [{n: 1}]     | a: [{n: 1, p: T}] | f:a: {'k:{"n":1,"p":"T"}': {f:n: {}}} | {} | false
            """)
    void driftIsAFieldThatDroverNoLongerOwns(
            String name, String render, String stored, String owned, String theirs, boolean hasDrifted) {
        DriftResult drift = fit(render, stored, owned, theirs, true);
        assertThat(drift.hasDrifted()).isEqualTo(hasDrifted);
        assertThat(drift.dropped()).isEmpty();
    }

    @Test
    void aFieldThatIsOwnedAndNotStoredWasDropped() {
        DriftResult drift = fit(
                "c: [{name: m, life: {stop: USR1}, whole: [{x: 1, gated: 2}]}]",
                "c: [{name: m, life: {}, whole: [{x: 1}]}]",
                "f:c: {'k:{\"name\":\"m\"}': {'.': {}, f:name: {}, f:life: {f:stop: {}}, f:whole: {}}}",
                "{}",
                true);
        assertThat(drift.hasDrifted()).isFalse();
        assertThat(drift.dropped()).containsExactly("c[0].life.stop", "c[0].whole[0].gated");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            filled map   | a: {}  | a: {b: 1}     | f:a: {f:b: {}}     | true
            filled set   | a: []  | a: [x]        | f:a: {'v:"x"': {}} | true
            empty still  | a: {}  | a: {}         | f:a: {}            | false
            list dropped | s: {n: 1} | s: {n: 1, b: []} | f:s: {f:n: {}} | true
            """)
    void aRenderThatEmptiesWhatDroverFilledIsToldApart(
            String name, String render, String stored, String owned, boolean empties) {
        assertThat(fit(render, stored, owned, "{}", true).empties()).isEqualTo(empties);
    }

    @ParameterizedTest
    @CsvSource({"Retain, 0", "Delete, 1"})
    void aNewerHubsDefaultIsNeverDropped(String policy, int dropped) {
        DriftResult drift = fit(
                "apiVersion: apps/v1\nkind: StatefulSet\nspec: {persistentVolumeClaimRetentionPolicy: {whenScaled: %s}}"
                        .formatted(policy),
                "spec: {}",
                "f:spec: {f:persistentVolumeClaimRetentionPolicy: {f:whenScaled: {}}}",
                "{}",
                true);
        assertThat(drift.dropped()).hasSize(dropped);
    }

    @Test
    void aSigningRequestsSpecNeedsNoManager() {
        String request = "{apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, spec: {request: a}}";
        assertThat(fit(request, request, "{}", "{}", true).hasDrifted()).isFalse();
    }

    @Test
    void aMissingFalseWasDroppedOnlyIfTheHubsServerKeptIt() {
        assertThat(fit("hostUsers: false", "{}", "f:hostUsers: {}", "{}", true).dropped())
                .containsExactly("hostUsers");
        assertThat(fit("hostNetwork: false", "{}", "f:hostNetwork: {}", "{}", false)
                        .dropped())
                .isEmpty();
    }

    @Test
    void aListWhoseItemHasAnotherKeyIsNamed() {
        DriftResult drift = fit(
                "s: {n: 1, p: [{port: 80}]}",
                "s: {n: 1, p: [{port: 81}]}",
                "f:s: {f:n: {}}",
                "f:s: {f:p: {'k:{\"port\":81}': {}}}",
                true);
        assertThat(drift.hasDrifted()).isTrue();
        assertThat(drift.brokenLists()).containsExactly(List.of("f:s", "f:p"));
    }
}
