package dev.drover.state;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import java.util.List;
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
