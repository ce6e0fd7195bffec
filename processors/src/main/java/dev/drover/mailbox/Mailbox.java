package dev.drover.mailbox;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One mailbox, as the watches last showed it. */
public record Mailbox(Map<String, Work> works, Index.@Nullable Stored stored) {
    public static final Mailbox EMPTY = new Mailbox(Map.of(), null);

    /** Empty if there is none, or none that this version can read. */
    public Optional<Index> index() {
        return Optional.ofNullable(stored).map(Index.Stored::index);
    }

    /** The index and exactly the works that it lists. Empty unless they are all there, with those hashes. */
    public Optional<Consignment> whole() {
        Index index = stored == null ? null : stored.index();
        if (stored == null || index == null) {
            return Optional.empty();
        }
        List<Work> listed =
                index.works().stream().flatMap(entry -> find(entry).stream()).toList();
        return listed.size() == index.works().size()
                ? Optional.of(new Consignment(stored.id(), index, listed))
                : Optional.empty();
    }

    Optional<Work> find(Index.Entry entry) {
        return Optional.ofNullable(works.get(entry.name()))
                .filter(work -> work.hash().equals(entry.hash()));
    }

    /** With another value of one work, or without it. */
    Mailbox with(String name, @Nullable Work work) {
        Map<String, Work> next = new HashMap<>(works);
        next.compute(name, (same, old) -> work);
        return new Mailbox(Collections.unmodifiableMap(next), stored);
    }
}
