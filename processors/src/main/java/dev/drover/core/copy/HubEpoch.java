package dev.drover.core.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.drover.core.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * The hub's counter, by which a restored hub is known. It rises to the time of day where it can, so no value is used
 * twice, even by a hub that has been taken back to an earlier one.
 *
 * @param gaps the values that each start skipped. A copy that carries one was written in a past that the hub has lost
 */
public record HubEpoch(long value, List<Gap> gaps) {
    public static final HubEpoch ZERO = new HubEpoch(0, List.of());

    private static final int MOST_GAPS = 100;

    /** The year 5138. An edge cannot make the counter overflow by claiming more. */
    private static final long HIGHEST_CREDIBLE = 100_000_000_000_000L;

    /** Both ends were used, and nothing between them. */
    public record Gap(long after, long before) {
        /** Reads what {@link #write} writes. It is a stored format. */
        public static List<Gap> read(JsonNode gaps) {
            return gaps.valueStream()
                    .map(gap -> new Gap(gap.path(0).asLong(), gap.path(1).asLong()))
                    .toList();
        }

        public static ArrayNode write(List<Gap> gaps) {
            ArrayNode pairs = Json.array();
            gaps.forEach(gap -> pairs.addArray().add(gap.after()).add(gap.before()));
            return pairs;
        }

        boolean has(long count) {
            return after < count && count < before;
        }
    }

    /** A copy's annotation or the ledger's entry as a number; 0 if it is none. */
    public static long parse(String text) {
        return !text.isEmpty() && text.length() <= 18 && text.chars().allMatch(c -> c >= '0' && c <= '9')
                ? Long.parseLong(text)
                : 0;
    }

    /** Whether the hub, as far as it remembers, never gave this count out. */
    public boolean isForeign(long count) {
        return count > value || gaps.stream().anyMatch(gap -> gap.has(count));
    }

    /**
     * The next count.
     *
     * @param isFirst whether it is the first since the start
     * @param foreign the counts of the edges that are ahead of the hub
     */
    public HubEpoch raise(long now, boolean isFirst, Collection<Long> foreign) {
        long next = above(now, foreign);
        List<Gap> all = new ArrayList<>(gaps);
        if (isFirst || foreign.stream().anyMatch(new Gap(value, next)::has)) {
            all.add(new Gap(value, next));
        }
        if (all.size() > MOST_GAPS) {
            all.stream()
                    .filter(gap -> foreign.stream().noneMatch(gap::has))
                    .findFirst()
                    .ifPresent(all::remove);
        }
        return new HubEpoch(next, List.copyOf(all));
    }

    /** The count with which no edge is ahead any more, not even one that has yet to be seen. */
    public HubEpoch accept(long now, Collection<Long> foreign) {
        return new HubEpoch(above(now, foreign), List.of());
    }

    private long above(long now, Collection<Long> foreign) {
        long highest =
                foreign.stream().filter(count -> count < HIGHEST_CREDIBLE).reduce(value, Math::max);
        return Math.max(now, highest + 1);
    }
}
