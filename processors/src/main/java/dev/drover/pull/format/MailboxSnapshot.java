package dev.drover.pull.format;

import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A complete mailbox: an index with its id, and exactly the ManifestWorks that the index lists, in that order. */
public record MailboxSnapshot(String id, MailboxIndex index, List<ManifestWork> works) {
    public Stream<WorkManifest> manifests() {
        return works.stream().flatMap(work -> work.manifests().stream());
    }

    /** The copies that the agent must leave as they are. */
    public Set<ObjectKey> kept() {
        return IntStream.range(0, works.size())
                .boxed()
                .flatMap(at -> kept(index.works().get(at), works.get(at)))
                .collect(Collectors.toSet());
    }

    public static Stream<ObjectKey> kept(MailboxIndex.WorkRef entry, ManifestWork work) {
        return entry.keep().stream()
                .filter(place -> place >= 0 && place < work.manifests().size())
                .map(place -> work.manifests().get(place).key());
    }
}
