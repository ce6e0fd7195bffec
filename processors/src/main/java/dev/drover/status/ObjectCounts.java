package dev.drover.status;

import dev.drover.core.ObjectKey;
import dev.drover.state.CopyQueries;
import dev.drover.status.rules.PolicyCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The counts of one hub object's copies for one policy, kept for each {@link EdgeBlock}. An instance is valid while the
 * object and the policies stay the same, and one thread at a time uses it.
 */
final class ObjectCounts {

    /** The counts hold for as long as either the block or the object's copies have this version. */
    private record Part(EdgeBlock block, long changedAt, PolicyCounts counts) {}

    private final ObjectKey object;
    private final Function<EdgeBlock, PolicyCounts> counter;
    private List<Part> parts = List.of();
    private PolicyCounts total = new PolicyCounts();

    ObjectCounts(ObjectKey object, Function<EdgeBlock, PolicyCounts> counter) {
        this.object = object;
        this.counter = counter;
    }

    /**
     * Counts again the blocks in which the object's copies may have changed, and returns the sum.
     *
     * @param changedBefore the version of the object's copies, as read before the blocks were
     */
    PolicyCounts update(List<EdgeBlock> blocks, long changedBefore, CopyQueries copies) {
        long changedNow = copies.changedAt(object);
        List<Part> next = new ArrayList<>(blocks.size());
        boolean hasChanged = false;
        for (EdgeBlock block : blocks) {
            Part last = parts.isEmpty() ? null : parts.get(next.size());
            if (last != null && block.hasSameOutagesAs(last.block()) && last.changedAt() == changedNow) {
                next.add(new Part(block, changedNow, last.counts()));
            } else if (last != null
                    && block.hasSameOutagesAs(last.block())
                    && block.copiesVersion() == last.block().copiesVersion()) {
                next.add(new Part(block, changedBefore, last.counts()));
            } else {
                next.add(new Part(block, changedNow, counter.apply(block)));
                hasChanged = true;
            }
        }
        parts = next;
        if (hasChanged && parts.size() == 1) {
            total = parts.get(0).counts();
        } else if (hasChanged) {
            total = new PolicyCounts();
            parts.forEach(part -> total.add(part.counts()));
        }
        return total;
    }
}
