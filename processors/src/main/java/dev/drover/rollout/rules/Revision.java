package dev.drover.rollout.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The content of one revision of a policy: for each object, the digests of the object and of its overrides. The digests
 * name blobs in the revision store. Two revisions are equal if their manifests are.
 */
public final class Revision {
    /**
     * One object of a revision.
     *
     * @param content the digest of the object. For a Secret it only stands for the Secret's version, and names no blob
     * @param overrides the digests of the overrides that match the object, in order
     */
    public record Entry(String content, List<String> overrides) {}

    private final Map<ObjectKey, Entry> entries;
    private final String digest;

    public Revision(Map<ObjectKey, Entry> entries) {
        this.entries = Map.copyOf(entries);
        this.digest = manifest().hash();
    }

    /** Reads what {@link #manifest} writes. */
    public static Revision parse(CanonicalJson manifest) {
        Map<ObjectKey, Entry> entries = new HashMap<>();
        manifest.tree().path("objects").forEachEntry((id, listed) -> {
            List<String> digests = Json.strings(listed);
            ObjectKey.parse(id)
                    .filter(key -> !digests.isEmpty())
                    .ifPresent(key -> entries.put(key, new Entry(digests.get(0), digests.subList(1, digests.size()))));
        });
        return new Revision(entries);
    }

    /** The stored format: each object's id, with the digest of the object and then those of its overrides. */
    public CanonicalJson manifest() {
        ObjectNode manifest = Json.object();
        ObjectNode objects = manifest.putObject("objects");
        entries.forEach((key, entry) ->
                entry.overrides().forEach(objects.putArray(key.id()).add(entry.content())::add));
        return CanonicalJson.of(manifest);
    }

    /** The digest of the manifest. */
    public String digest() {
        return digest;
    }

    public Map<ObjectKey, Entry> entries() {
        return entries;
    }

    public boolean has(ObjectKey object) {
        return entries.containsKey(object);
    }

    /** The digests of all the blobs that the revision needs, its manifest among them. */
    public Set<String> blobs() {
        Set<String> blobs = new HashSet<>(Set.of(digest));
        entries.forEach((key, entry) -> {
            if (!key.is(Kind.SECRET)) {
                blobs.add(entry.content());
                blobs.addAll(entry.overrides());
            }
        });
        return blobs;
    }

    /** The objects that differ between two revisions, or that only one of them has. */
    public Set<ObjectKey> differences(Revision other) {
        return equals(other)
                ? Set.of()
                : Stream.concat(entries.keySet().stream(), other.entries.keySet().stream())
                        .filter(key -> !Objects.equals(entries.get(key), other.entries.get(key)))
                        .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Revision revision && digest.equals(revision.digest);
    }

    @Override
    public int hashCode() {
        return digest.hashCode();
    }
}
