package dev.drover.pull.format;

import static dev.drover.pull.format.WorkManifestFixtures.manifest;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.ObjectKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ManifestWorkPackerTest {
    private final Map<String, List<WorkManifest>> stored = new HashMap<>();
    private final Map<ObjectKey, WorkManifest> wanted = new HashMap<>();
    private final Set<ObjectKey> isolated = new HashSet<>();

    private WorkManifest want(String name, String text) {
        WorkManifest manifest = manifest(name, text);
        wanted.put(manifest.key(), manifest);
        return manifest;
    }

    /** Returns the names of the works that were written or deleted. */
    private Set<String> pack(String... suspect) {
        Map<String, List<WorkManifest>> changes =
                ManifestWorkPacker.pack(stored, Set.of(suspect), wanted, isolated::contains);
        stored.putAll(changes);
        stored.values().removeIf(List::isEmpty);
        return changes.keySet();
    }

    private void fill() {
        IntStream.range(0, 100).forEach(n -> want("c" + n, "x".repeat(1000)));
        assertThat(pack()).hasSizeBetween(5, 7);
    }

    @Test
    void anEditAnAdditionAndARemovalEachRewriteOneWork() {
        fill();
        want("c7", "y".repeat(2000));
        assertThat(pack()).hasSize(1);
        WorkManifest added = want("a-first-name", "z");
        assertThat(pack()).hasSize(1);
        wanted.remove(added.key());
        assertThat(pack()).hasSize(1);
        assertThat(pack()).isEmpty();
    }

    @Test
    void aManifestThatOutgrowsItsWorkLeavesAloneAndNoOtherMoves() {
        fill();
        Map<String, List<WorkManifest>> before = Map.copyOf(stored);
        WorkManifest large = want("c7", "y".repeat(200_000));
        assertThat(pack()).hasSize(2);
        assertThat(stored.values()).contains(List.of(large));
        before.forEach((name, manifests) -> assertThat(stored.get(name))
                .isEqualTo(manifests.stream()
                        .filter(each -> !each.key().equals(large.key()))
                        .toList()));
    }

    @Test
    void anIsolatedManifestSharesItsWorkWithNone() {
        WorkManifest odd = want("odd", "x");
        isolated.add(odd.key());
        want("plain", "x");
        pack();
        want("later", "x");
        pack();
        assertThat(stored.values()).hasSize(2).contains(List.of(odd));
    }

    @Test
    void aSuspectWorkIsWrittenAgainAndARepeatedManifestStaysOnce() {
        WorkManifest one = want("one", "x");
        stored.put("copies-1", List.of(one));
        assertThat(pack("copies-1")).containsExactly("copies-1");
        stored.put("copies-2", List.of(one));
        assertThat(pack()).containsExactly("copies-2");
        assertThat(stored).containsOnlyKeys("copies-1");
    }

    @Property(seed = "7", tries = 60)
    void everyManifestIsInOneWorkThatIsNotTooLarge(@ForAll long seed) {
        Random random = new Random(seed);
        stored.clear();
        wanted.clear();
        for (int step = 0; step < 40; step++) {
            int size = random.nextInt(8) == 0 ? random.nextInt(50_000) : random.nextInt(9000);
            WorkManifest manifest = want("c" + random.nextInt(20), "x".repeat(size));
            if (random.nextInt(4) == 0) {
                wanted.remove(manifest.key());
            }
            assertThat(pack()).hasSizeLessThanOrEqualTo(2);
            assertThat(stored.values().stream().flatMap(List::stream))
                    .containsExactlyInAnyOrderElementsOf(wanted.values());
            assertThat(stored.values())
                    .allMatch(work -> work.size() == 1
                            || work.stream().mapToInt(WorkManifest::size).sum() <= ManifestWorkPacker.MAX_BYTES);
        }
        wanted.clear();
        pack();
        assertThat(stored).isEmpty();
    }
}
