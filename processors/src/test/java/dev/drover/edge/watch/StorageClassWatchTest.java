package dev.drover.edge.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StorageClassWatchTest {
    private static final ObjectKey LOCAL = Fixtures.key("StorageClass.storage.k8s.io//local");

    private final StorageClassWatch watch = new StorageClassWatch();

    @BeforeEach
    void listOneDelayedClass() {
        seeClass();
        watch.onSynced(Set.of(LOCAL));
        assertThat(watch.delayedClasses()).containsExactly("local");
    }

    private void seeClass() {
        watch.onUpsert(LOCAL, Fixtures.yaml("volumeBindingMode: WaitForFirstConsumer"));
    }

    @Test
    void noClassCountsFromAFailureUntilTheNextCompleteListing() {
        watch.onFailure(new DroverException("forbidden"));
        assertThat(watch.delayedClasses()).isEmpty();
        seeClass();
        assertThat(watch.delayedClasses()).isEmpty();
        watch.onSynced(Set.of(LOCAL));
        assertThat(watch.delayedClasses()).containsExactly("local");
    }

    @Test
    void aNewConnectionWaitsForANewListing() {
        watch.stop();
        assertThat(watch.hasListEnded()).isFalse();
    }
}
