package dev.drover.collect;

import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.collect.rules.WatchScope;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.spi.CollectRule;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OriginalListingTest {
    private static final ObjectKey MIRRORED = key("Secret/shop/mirrored");

    private final OriginalListing listing = new OriginalListing(
            "a",
            new WatchScope(Kind.SECRET, "shop", Set.of(CollectRule.of(yaml("{kinds: [Secret], namespaces: [shop]}")))),
            key -> key.original().equals(MIRRORED),
            () -> {});

    private void show(String name) {
        listing.onUpsert(key("Secret/shop/" + name), object("Secret/shop/" + name, "{}"));
    }

    @Test
    void itHoldsAFixedNumberOfOriginalsAndEachThatHasAMirror() {
        IntStream.range(0, 1000).forEach(number -> show("s" + number));
        show(MIRRORED.name());

        assertThat(listing.originals()).hasSize(OriginalListing.CAPACITY + 1).contains(MIRRORED);
    }

    @Test
    void itAsksForANewListOnceThereIsRoomForWhatItLeftOut() {
        IntStream.range(0, 200).forEach(number -> show("s" + number));
        IntStream.range(0, 27).forEach(number -> listing.onDelete(key("Secret/shop/s" + number)));
        assertThat(listing.hasRoomForOverflow()).isFalse();

        listing.onDelete(key("Secret/shop/s27"));
        assertThat(listing.hasRoomForOverflow()).isTrue();
    }

    @Test
    void namesThatAreTooLongTakeNoRoomFromOthers() {
        IntStream.range(100, 400).forEach(number -> show("n".repeat(250) + number));
        show("db");

        assertThat(listing.originals()).contains(key("Secret/shop/db"));
    }

    @Test
    void anObjectThatCameAndWentIsSeenToHaveChanged() {
        OriginalListing.Sighting before = listing.sightingOf(MIRRORED);

        show(MIRRORED.name());
        listing.onDelete(MIRRORED);

        assertThat(listing.sightingOf(MIRRORED)).isNotEqualTo(before);
        assertThat(listing.sightingOf(MIRRORED).rules()).isEmpty();
    }
}
