package dev.drover.revision;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.rollout.rules.Revision;
import dev.drover.spi.HubWrite;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The stored blobs of one policy's revisions: manifests, objects and overrides, each stored once under its digest. A
 * <em>pack</em> is a ConfigMap that holds chunks of them. An instance is a view of one set of packs, for any thread. A
 * blob that is damaged counts as missing.
 */
public final class RevisionStore {
    public static final RevisionStore EMPTY = new RevisionStore(List.of());

    /** A ConfigMap holds 1 MiB. */
    private static final int MAX_PACK_BYTES = 768 * 1024;

    /** A pack with its undamaged chunks. */
    record Pack(HubObject object, List<BlobChunk> chunks) {
        static Pack read(HubObject configMap) {
            Map<String, String> values = Json.stringMap(configMap.at("/binaryData"));
            List<BlobChunk> chunks = new ArrayList<>();
            values.forEach((key, value) -> BlobChunk.read(key, value).ifPresent(chunks::add));
            return new Pack(configMap, chunks);
        }
    }

    private final List<Pack> packs;
    private final Map<String, BlobChunk> chunksByKey = new HashMap<>();
    private final Map<String, Collection<BlobChunk>> blobs = new HashMap<>();
    private final Map<String, Boolean> wholeness = new ConcurrentHashMap<>();
    private final Cache<String, Revision> revisions =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build();
    private final Cache<String, HubObject> objects =
            Caffeine.newBuilder().softValues().executor(Runnable::run).build();

    /** The arguments for which {@link #nextPrune} has found nothing to remove. */
    private volatile Optional<List<Set<String>>> prunedFor = Optional.empty();

    RevisionStore(List<Pack> packs) {
        this.packs = packs;
        packs.forEach(pack -> pack.chunks().forEach(chunk -> chunksByKey.putIfAbsent(chunk.key(), chunk)));
        Map<String, SortedMap<Integer, BlobChunk>> byBlob = new TreeMap<>();
        for (BlobChunk chunk : chunksByKey.values()) {
            byBlob.computeIfAbsent(chunk.blob(), same -> new TreeMap<>()).put(chunk.index(), chunk);
        }
        for (SortedMap<Integer, BlobChunk> parts : byBlob.values()) {
            BlobChunk any = parts.values().iterator().next();
            if (parts.size() == any.count()) {
                blobs.putIfAbsent(any.digest(), parts.values());
            }
        }
    }

    /** For a command: the store that these ConfigMaps of one policy make up. */
    public static RevisionStore of(Collection<HubObject> configMaps) {
        return new RevisionStore(configMaps.stream().map(Pack::read).toList());
    }

    List<Pack> packs() {
        return packs;
    }

    /** Empty if the blob is missing. */
    public Optional<CanonicalJson> read(String digest) {
        return Optional.ofNullable(blobs.get(digest)).flatMap(BlobChunk::join);
    }

    /** Empty if the revision's manifest is missing. Some of its other blobs may be missing too. */
    public Optional<Revision> revision(String digest) {
        return cached(revisions, digest, Revision::parse)
                .filter(found -> found.digest().equals(digest));
    }

    /** An object as it was on the hub when its blob was stored. */
    public Optional<HubObject> object(String digest) {
        return cached(objects, digest, content -> HubObject.of(content.tree()));
    }

    private <T> Optional<T> cached(Cache<String, T> cache, String digest, Function<CanonicalJson, T> parser) {
        return Optional.ofNullable(cache.getIfPresent(digest)).or(() -> {
            Optional<T> parsed = read(digest).map(parser);
            parsed.ifPresent(value -> cache.put(digest, value));
            return parsed;
        });
    }

    /** Whether every blob of a revision is stored. */
    public boolean isWhole(String digest) {
        return wholeness.computeIfAbsent(
                digest,
                same -> revision(digest)
                        .filter(found -> blobs.keySet().containsAll(found.blobs()))
                        .isPresent());
    }

    /** Whether storing the draft would take another pack. */
    public boolean lacksBlobsOf(RevisionDraft draft) {
        return !blobs.keySet().containsAll(draft.sources().keySet());
    }

    /** The next pack to create for the draft. Empty once every blob of it that has a source is stored. */
    public Optional<HubWrite.Write> nextPack(RevisionDraft draft, HubObject policy) {
        if (isWhole(draft.revision().digest())) {
            return Optional.empty();
        }
        Iterator<BlobChunk> missing = draft.sources().entrySet().stream()
                .filter(source -> !blobs.containsKey(source.getKey()))
                .flatMap(source ->
                        BlobChunk.split(source.getKey(), source.getValue().get()).stream())
                .filter(chunk -> !chunksByKey.containsKey(chunk.key()))
                .iterator();
        ObjectNode data = Json.object();
        int room = MAX_PACK_BYTES;
        while (room > 0 && missing.hasNext()) {
            BlobChunk chunk = missing.next();
            room -= chunk.size();
            if (room >= 0) {
                data.put(chunk.key(), chunk.base64());
            }
        }
        ObjectKey key = RolloutConfigMaps.newPack(policy.uid());
        return data.isEmpty()
                ? Optional.empty()
                : Optional.of(new HubWrite.Create(
                        key, CanonicalJson.of(RolloutConfigMaps.build(key, policy, data)), List.of()));
    }

    /**
     * The next write that removes what none of these revisions needs. A pack is rewritten only once half of it is
     * unused, so the store holds at most twice what it needs, and a revision that drops out costs about one write.
     *
     * @param spared the digests of blobs that stay too, even if they are incomplete
     */
    public Optional<HubWrite.Write> nextPrune(Set<String> kept, Set<String> spared) {
        if (prunedFor.equals(Optional.of(List.of(kept, spared)))) {
            return Optional.empty();
        }
        Set<BlobChunk> needed = Collections.newSetFromMap(new IdentityHashMap<>());
        kept.stream()
                .flatMap(digest -> revision(digest).stream())
                .flatMap(revision -> revision.blobs().stream())
                .forEach(digest -> needed.addAll(blobs.getOrDefault(digest, List.of())));
        chunksByKey.values().stream()
                .filter(chunk -> spared.contains(chunk.digest()))
                .forEach(needed::add);
        for (Pack pack : packs) {
            List<BlobChunk> used =
                    pack.chunks().stream().filter(needed::contains).toList();
            if (used.isEmpty()) {
                return Optional.of(new HubWrite.Delete(pack.object(), List.of()));
            }
            if (2 * size(used) <= size(pack.chunks())) {
                ObjectNode parts = Json.object();
                ObjectNode data = parts.putObject("/binaryData");
                used.forEach(chunk -> data.put(chunk.key(), chunk.base64()));
                return Optional.of(new HubWrite.Patch(pack.object(), CanonicalJson.of(parts), List.of()));
            }
        }
        prunedFor = Optional.of(List.of(kept, Set.copyOf(spared)));
        return Optional.empty();
    }

    private static long size(List<BlobChunk> chunks) {
        return chunks.stream().mapToLong(BlobChunk::size).sum();
    }
}
