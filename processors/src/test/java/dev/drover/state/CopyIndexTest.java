package dev.drover.state;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.RemovalMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CopyIndexTest {
    private static final ObjectKey SOURCE = key("ConfigMap/shop/settings");
    private static final CopyKey RENAMED = new CopyKey("a", key("ConfigMap/other/settings"));

    private final CopyIndex copies = new CopyIndex();

    @Test
    void aRenamedCopyAndItsNamespaceKeepTheirHubObjectsWithoutARecord() {
        copies.assign(RENAMED, SOURCE);
        copies.forget(RENAMED);
        assertThat(copies.get(RENAMED)).isEmpty();

        assertThat(copies.track(RENAMED).source()).isEqualTo(SOURCE);
        assertThat(copies.track(RENAMED.namespace()).source()).isEqualTo(key("Namespace//shop"));
        assertThat(copies.sourceOf(new CopyKey("b", RENAMED.object()))).isEqualTo(RENAMED.object());
    }

    @Test
    void aQuestionAboutOneNamespaceReadsNoOtherCopy() {
        IntStream.range(0, 100).forEach(team -> copies.track(new CopyKey("a", key("ConfigMap/team-" + team + "/x"))));
        copies.track(RENAMED);
        copies.track(RENAMED.namespace());
        copies.track(new CopyKey("b", RENAMED.object()));
        List<ObjectKey> read = new ArrayList<>();

        assertThat(copies.in(RENAMED.namespace(), (object, copy) -> read.add(object)))
                .containsExactly(RENAMED);
        assertThat(read).containsExactly(RENAMED.object());
        assertThat(copies.count("a")).isEqualTo(102);
    }

    @Test
    void aNamespaceIsReportedWhenAProblemOfItsUnwantedCopiesComesOrGoes() {
        ChangeLog<String>.Cursor cursor = copies.newStuckCursor();
        Problem held = new Problem(ProblemReason.HELD, "the brake holds it");
        copies.track(RENAMED);
        copies.recordVerdict(RENAMED, new PlacementVerdict.Unwanted(), RemovalMode.AS_RECORDED, 0);
        assertThat(copies.unwantedIn("other")).containsExactly(RENAMED);
        assertThat(copies.unwantedIn("shop")).isEmpty();
        assertThat(cursor.advance()).isEmpty();

        copies.recordProblem(RENAMED, held);
        assertThat(cursor.advance()).containsExactly("other");
        assertThat(copies.stuckIn("other")).containsExactly(Map.entry(RENAMED, held));
        assertThat(copies.stuckIn("shop")).isEmpty();

        copies.recordProblem(RENAMED, held);
        assertThat(cursor.advance()).isEmpty();

        copies.forget(RENAMED);
        assertThat(cursor.advance()).containsExactly("other");
        assertThat(copies.stuckIn("other")).isEmpty();
        assertThat(copies.unwanted()).isEmpty();
    }

    @Test
    void aDeletedEdgeLeavesNoNamespaceNamesBehind() {
        CopyKey elsewhere = new CopyKey("b", RENAMED.object());
        for (CopyKey copy : List.of(RENAMED, elsewhere)) {
            copies.assign(copy, SOURCE);
            copies.forget(copy);
        }

        copies.forgetNamespaceNames("a");

        assertThat(copies.sourceOf(RENAMED)).isEqualTo(RENAMED.object());
        assertThat(copies.sourceOf(elsewhere)).isEqualTo(SOURCE);
    }

    @Test
    void anEdgeHasANewVersionAfterEachChangeAlsoOnceItIsEmpty() {
        long empty = copies.changedAt("a");
        copies.track(RENAMED);
        long tracked = copies.changedAt("a");
        copies.forget(RENAMED);

        assertThat(List.of(empty, tracked, copies.changedAt("a"))).doesNotHaveDuplicates();
    }

    @Test
    void placementOutranksACopysAnnotationsWhichApplyToNoOtherCopy() {
        ObjectKey claimed = key("ConfigMap/wrong/settings");
        copies.track(RENAMED, claimed);
        assertThat(copies.sourceOf(RENAMED.namespace())).isEqualTo(key("Namespace//other"));

        copies.assign(RENAMED, SOURCE);

        assertThat(copies.of(SOURCE)).containsExactly(RENAMED);
        assertThat(copies.of(claimed)).isEmpty();
    }
}
