package dev.drover.core.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.drover.core.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * The hub's change counter, which Drover writes on copies to detect a hub that was restored from a backup. Each new
 * value is at least the current timestamp, so a restored hub cannot reuse a value that it issued after the backup.
 *
 * @param gaps the ranges of values that each start of Drover skipped. A copy that carries a value inside a gap was
 *     written after the backup from which the hub was restored
 */
public record HubEpoch(long value, List<Gap> gaps) {
    public static final HubEpoch ZERO = new HubEpoch(0, List.of());

    private static final int MAX_GAPS = 100;

    /** The year 5138. An edge cannot make the counter overflow by reporting a higher value. */
    private static final long HIGHEST_CREDIBLE = 100_000_000_000_000L;

    /** A range of counter values of which the hub issued both ends, and none in between. */
    public record Gap(long after, long before) {
        /** Reads what {@link #write} writes. It is a stored format. */
        public static List<Gap> read(JsonNode gaps) {
            return Json.list(
                    gaps, gap -> new Gap(gap.path(0).asLong(), gap.path(1).asLong()));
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

    /** Parses the counter value in a copy's annotation or a ledger's entry. Text that is no number gives 0. */
    public static long parse(String text) {
        boolean isNumber =
                !text.isEmpty() && text.length() <= 18 && text.chars().allMatch(c -> c >= '0' && c <= '9');
        return isNumber ? Long.parseLong(text) : 0;
    }

    /** Whether the hub has no record of issuing this value. */
    public boolean isForeign(long count) {
        return count > value || gaps.stream().anyMatch(gap -> gap.has(count));
    }

    /**
     * The counter after its next rise, given whether that is the first rise since Drover started, and the foreign
     * values on the edges that are ahead of the hub.
     */
    public HubEpoch raise(long now, boolean isFirst, Collection<Long> foreign) {
        long next = above(now, foreign);
        List<Gap> all = new ArrayList<>(gaps);
        if (isFirst || foreign.stream().anyMatch(new Gap(value, next)::has)) {
            all.add(new Gap(value, next));
        }
        if (all.size() > MAX_GAPS) {
            Predicate<Gap> isUnused = gap -> foreign.stream().noneMatch(gap::has);
            all.stream().filter(isUnused).findFirst().ifPresent(all::remove);
        }
        return new HubEpoch(next, List.copyOf(all));
    }

    /** The counter after {@code drover release}, which no edge is ahead of, not even an edge that is yet to connect. */
    public HubEpoch accept(long now, Collection<Long> foreign) {
        return new HubEpoch(above(now, foreign), List.of());
    }

    private long above(long now, Collection<Long> foreign) {
        long highest =
                foreign.stream().filter(count -> count < HIGHEST_CREDIBLE).reduce(value, Math::max);
        return Math.max(now, highest + 1);
    }
}
