package dev.drover.core.copy;

import dev.drover.core.team.TeamRights;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options of a policy that say how a copy is created, updated and removed.
 *
 * @param adopts whether to take over an object of the same name that no hub owns
 * @param isCreateOnly whether a copy that exists is left as it is
 * @param isSuspended whether the copy is neither created nor changed
 * @param edgeOwned JSON pointers to the fields that are set at creation, and then left to the edge
 * @param omitsUnknownFields whether an edge whose schema lacks some fields gets the copy without those fields
 * @param team the rights of the team's EdgeGrant on this edge, for a team's copy and for the team's Namespace and
 *     RoleBinding. Null for any other copy
 */
public record SyncOptions(
        boolean adopts,
        DeletionPolicy deletionPolicy,
        boolean isCreateOnly,
        boolean isSuspended,
        List<String> edgeOwned,
        boolean omitsUnknownFields,
        @Nullable TeamRights team) {
    public SyncOptions(
            boolean adopts,
            DeletionPolicy deletionPolicy,
            boolean isCreateOnly,
            boolean isSuspended,
            List<String> edgeOwned,
            boolean omitsUnknownFields) {
        this(adopts, deletionPolicy, isCreateOnly, isSuspended, edgeOwned, omitsUnknownFields, null);
    }

    public SyncOptions(boolean adopts, DeletionPolicy deletionPolicy, boolean isCreateOnly, boolean isSuspended) {
        this(adopts, deletionPolicy, isCreateOnly, isSuspended, List.of(), false);
    }

    /** Combines the options of two policies. Where they disagree, the less destructive option wins. */
    public SyncOptions merge(SyncOptions other) {
        return new SyncOptions(
                adopts && other.adopts,
                deletionPolicy == DeletionPolicy.DELETE ? other.deletionPolicy : deletionPolicy,
                isCreateOnly || other.isCreateOnly,
                isSuspended || other.isSuspended,
                other.edgeOwned.isEmpty() ? edgeOwned : union(edgeOwned, other.edgeOwned),
                omitsUnknownFields && other.omitsUnknownFields,
                team);
    }

    private static List<String> union(List<String> one, List<String> other) {
        return Stream.concat(one.stream(), other.stream()).distinct().toList();
    }

    public SyncOptions with(DeletionPolicy rule) {
        return new SyncOptions(adopts, rule, isCreateOnly, isSuspended, edgeOwned, omitsUnknownFields, team);
    }

    public SyncOptions with(TeamRights rights) {
        return new SyncOptions(
                adopts, deletionPolicy, isCreateOnly, isSuspended, edgeOwned, omitsUnknownFields, rights);
    }

    public SyncOptions suspended() {
        return new SyncOptions(adopts, deletionPolicy, isCreateOnly, true, edgeOwned, omitsUnknownFields, team);
    }

    /** These options, with one more field that is left to the edge. */
    public SyncOptions withEdgeOwned(String pointer) {
        return merge(new SyncOptions(
                adopts, deletionPolicy, isCreateOnly, isSuspended, List.of(pointer), omitsUnknownFields));
    }
}
