package dev.drover.core.copy;

import java.util.List;
import java.util.stream.Stream;

/**
 * The conditions under which a copy is kept.
 *
 * @param adopts whether to take over a same-named object that no hub owns
 * @param isCreateOnly whether a copy that exists is left as it is
 * @param isSuspended whether a copy is left as it is, or left missing
 * @param edgeOwned the pointers of the fields that are set at creation, and then left to the edge
 * @param omitsUnknownFields whether an edge that does not know some of its fields gets the copy without them
 */
public record SyncOptions(
        boolean adopts,
        DeletionPolicy removal,
        boolean isCreateOnly,
        boolean isSuspended,
        List<String> edgeOwned,
        boolean omitsUnknownFields) {
    public SyncOptions(boolean adopts, DeletionPolicy removal, boolean isCreateOnly, boolean isSuspended) {
        this(adopts, removal, isCreateOnly, isSuspended, List.of(), false);
    }

    /** Where two policies disagree, what destroys less wins. */
    public SyncOptions merge(SyncOptions other) {
        return new SyncOptions(
                adopts && other.adopts,
                removal == DeletionPolicy.DELETE ? other.removal : removal,
                isCreateOnly || other.isCreateOnly,
                isSuspended || other.isSuspended,
                other.edgeOwned.isEmpty()
                        ? edgeOwned
                        : Stream.concat(edgeOwned.stream(), other.edgeOwned.stream())
                                .distinct()
                                .toList(),
                omitsUnknownFields && other.omitsUnknownFields);
    }

    public SyncOptions with(DeletionPolicy rule) {
        return new SyncOptions(adopts, rule, isCreateOnly, isSuspended, edgeOwned, omitsUnknownFields);
    }

    public SyncOptions suspended() {
        return new SyncOptions(adopts, removal, isCreateOnly, true, edgeOwned, omitsUnknownFields);
    }

    /** With one more field that is left to the edge. */
    public SyncOptions leaving(String pointer) {
        return merge(new SyncOptions(adopts, removal, isCreateOnly, isSuspended, List.of(pointer), omitsUnknownFields));
    }
}
