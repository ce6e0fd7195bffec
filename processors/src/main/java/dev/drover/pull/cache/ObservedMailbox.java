package dev.drover.pull.cache;

import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.ManifestWork;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ManifestWorks and the index of one mailbox, as the watches last showed them. */
public record ObservedMailbox(Map<String, ManifestWork> works, MailboxIndex.@Nullable Stored stored) {
    public static final ObservedMailbox EMPTY = new ObservedMailbox(Map.of(), null);

    /** Empty if there is no index, or none that this version can read. */
    public Optional<MailboxIndex> index() {
        return Optional.ofNullable(stored).map(MailboxIndex.Stored::index);
    }

    /** Empty unless every ManifestWork that the index lists is there, with the listed hash. */
    public Optional<MailboxSnapshot> complete() {
        MailboxIndex index = index().orElse(null);
        if (stored == null || index == null) {
            return Optional.empty();
        }
        List<ManifestWork> listed =
                index.works().stream().flatMap(entry -> find(entry).stream()).toList();
        return listed.size() == index.works().size()
                ? Optional.of(new MailboxSnapshot(stored.id(), index, listed))
                : Optional.empty();
    }

    public Optional<ManifestWork> find(MailboxIndex.WorkRef entry) {
        return Optional.ofNullable(works.get(entry.name()))
                .filter(work -> work.hash().equals(entry.hash()));
    }

    /** Replaces one work, or removes it if {@code work} is null. */
    ObservedMailbox with(String name, @Nullable ManifestWork work) {
        Map<String, ManifestWork> next = new HashMap<>(works);
        next.compute(name, (same, old) -> work);
        return new ObservedMailbox(Collections.unmodifiableMap(next), stored);
    }
}
