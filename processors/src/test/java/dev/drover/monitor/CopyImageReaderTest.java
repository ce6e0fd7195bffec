package dev.drover.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.monitor.rules.ListedCopy.Images;
import dev.drover.state.CopyState;
import dev.drover.state.DeliveryState;
import java.util.List;
import org.junit.jupiter.api.Test;

class CopyImageReaderTest {
    private static final ObjectKey POD = Fixtures.key("Pod/shop/web");

    private final CopyImageReader reader = new CopyImageReader();

    /** The record of a pull edge's copy, which has no earlier render. Each render's hash is its image. */
    private static CopyState copy(String held, String rendered) {
        CanonicalJson body = CanonicalJson.of(Fixtures.yaml("spec: {containers: [{image: " + rendered + "}]}"));
        DesiredState.Put put = new DesiredState.Put(body, rendered, null, null, "v1", false, true);
        ObservedCopy observed = new ObservedCopy(
                POD,
                "",
                new ObservedCopy.SpecDigest("", held, DeletionPolicy.DELETE, CanonicalJson.EMPTY, false),
                List.of(),
                ObservedCopy.StatusDigest.NONE,
                ObservedCopy.Provenance.NONE,
                0);
        return new CopyState(
                POD,
                new CopyState.Desire.Wanted(false),
                new CopyState.Rendering(null, put),
                null,
                observed,
                0,
                DeliveryState.NONE);
    }

    @Test
    void aLostPullEdgeKeepsTheImageOfARenderThatWasCountedAndIsNeverSaidToHaveTheNewOne() {
        assertThat(reader.of(copy("old", "new"))).isEqualTo(new Images(List.of(), List.of("new")));

        assertThat(reader.remember(copy("old", "old"))).isTrue();
        assertThat(reader.remember(copy("old", "old"))).isFalse();

        assertThat(reader.of(copy("old", "new"))).isEqualTo(new Images(List.of("old"), List.of("new")));
    }
}
