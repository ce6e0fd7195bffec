package dev.drover.revision;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.ledger.Gzip;
import dev.drover.rollout.rules.Revision;
import dev.drover.spi.HubWrite;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RevisionStoreTest {
    private static final HubObject POLICY =
            Fixtures.hubObject("Propagation.drover.dev//shop", "metadata: {uid: uid-p}");

    private final Map<ObjectKey, ObjectNode> configMaps = new TreeMap<>();

    private RevisionStore store() {
        return RevisionStore.of(configMaps.values().stream()
                .map(each -> HubObject.of(each.deepCopy()))
                .toList());
    }

    /** A draft with one ConfigMap for each of these texts. */
    private static RevisionDraft draft(List<String> texts) {
        Map<ObjectKey, Revision.Entry> entries = new HashMap<>();
        Map<String, Supplier<CanonicalJson>> sources = new HashMap<>();
        for (String text : texts) {
            ObjectNode object = Fixtures.object("ConfigMap/shop/c" + entries.size(), "{}");
            object.putObject("data").put("text", text);
            CanonicalJson content = CanonicalJson.of(object);
            entries.put(ObjectKey.of(object), new Revision.Entry(content.hash(), List.of()));
            sources.put(content.hash(), () -> content);
        }
        Revision revision = new Revision(entries);
        sources.put(revision.digest(), revision::manifest);
        return new RevisionDraft(revision, sources, List.of());
    }

    /** Makes writes until none is due, and returns how many that took. */
    private int settle(Function<RevisionStore, Optional<HubWrite.Write>> next) {
        int writes = 0;
        for (Optional<HubWrite.Write> due = next.apply(store()); due.isPresent(); due = next.apply(store())) {
            HubWrite.Write write = due.get();
            if (write instanceof HubWrite.Create create) {
                configMaps.put(write.key(), create.object().tree());
            } else if (write instanceof HubWrite.Patch patch) {
                configMaps
                        .get(write.key())
                        .set("binaryData", patch.parts().tree().path("/binaryData"));
            } else {
                configMaps.remove(write.key());
            }
            assertThat(++writes).isLessThan(100);
        }
        return writes;
    }

    private static String noise(Random random, int bytes) {
        byte[] noise = new byte[bytes];
        random.nextBytes(noise);
        return Base64.getEncoder().encodeToString(noise);
    }

    private long chunks() {
        return configMaps.values().stream()
                .mapToLong(each -> each.path("binaryData").size())
                .sum();
    }

    @Test
    void aRevisionWithOneChangedObjectIsOneWriteOfThatObjectAndAManifest() {
        List<String> texts = new ArrayList<>(Collections.nCopies(1000, "old"));
        RevisionDraft first = draft(texts);
        settle(store -> store.nextPack(first, POLICY));
        texts.set(7, "new");
        RevisionDraft second = draft(texts);

        assertThat(settle(store -> store.nextPack(second, POLICY))).isOne();
        assertThat(chunks()).isEqualTo(1003);
    }

    @Test
    void anObjectThatNoConfigMapCouldHoldIsStoredInSlices() {
        String text = noise(new Random(1), 1_400_000);
        RevisionDraft draft = draft(List.of(text));
        settle(store -> store.nextPack(draft, POLICY));

        assertThat(configMaps.values()).allMatch(each -> each.toString().length() * 3L / 4 < 1 << 20);
        String digest = draft.revision().entries().values().iterator().next().content();
        assertThat(store().object(digest).orElseThrow().at("/data/text").asText())
                .isEqualTo(text);
    }

    @Test
    void aDamagedBlobCountsAsMissingAndIsStoredAgain() {
        RevisionDraft draft = draft(List.of("one", "two"));
        String digest = draft.revision().entries().values().iterator().next().content();
        settle(store -> store.nextPack(draft, POLICY));
        configMaps
                .values()
                .forEach(each -> each.path("binaryData").properties().stream()
                        .filter(chunk -> chunk.getKey().startsWith(digest))
                        .forEach(chunk -> chunk.setValue(
                                new TextNode(Base64.getEncoder().encodeToString(Gzip.pack("{\"a\": 1}"))))));

        assertThat(store().object(digest)).isEmpty();
        assertThat(store().isWhole(draft.revision().digest())).isFalse();
        settle(store -> store.nextPack(draft, POLICY));
        assertThat(store().isWhole(draft.revision().digest())).isTrue();
    }

    @Property(seed = "22", tries = 20)
    void pruningKeepsEveryKeptRevisionWholeAndAtMostTwiceWhatThoseNeed(@ForAll long seed) {
        configMaps.clear();
        Random random = new Random(seed);
        List<String> texts = new ArrayList<>(Collections.nCopies(8, ""));
        List<RevisionDraft> kept = new ArrayList<>();
        for (int step = 0; step < 25; step++) {

            IntStream.of(random.ints(2, 0, texts.size()).toArray())
                    .forEach(
                            place -> texts.set(place, random.nextBoolean() ? "" : noise(random, random.nextInt(3000))));
            RevisionDraft draft = draft(texts);
            settle(store -> store.nextPack(draft, POLICY));
            kept.add(draft);
            if (kept.size() > 3) {
                kept.remove(random.nextInt(3));
            }
            Set<String> digests =
                    kept.stream().map(each -> each.revision().digest()).collect(Collectors.toSet());
            settle(store -> store.nextPrune(digests, Set.of()));
            assertThat(digests).allMatch(store()::isWhole);
        }
        Map<String, Supplier<CanonicalJson>> needed = new HashMap<>();
        kept.forEach(draft -> needed.putAll(draft.sources()));
        long neededBytes = needed.entrySet().stream()
                .flatMap(blob -> BlobChunk.split(blob.getKey(), blob.getValue().get()).stream())
                .mapToLong(BlobChunk::size)
                .sum();
        assertThat(store().packs().stream()
                        .flatMap(pack -> pack.chunks().stream())
                        .mapToLong(BlobChunk::size)
                        .sum())
                .isLessThanOrEqualTo(2 * neededBytes);
    }
}
