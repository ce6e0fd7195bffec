package dev.drover.state;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.team.Teams;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Read access to the {@link CopyIndex}. Fleet-wide code, such as status and rollouts, reads copies only this way. */
public interface CopyQueries {
    Optional<CopyState> get(CopyKey key);

    /** The copy as its edge was last seen to hold it. Empty if the edge does not. */
    default Optional<ObservedCopy> observed(CopyKey key) {
        return get(key).map(CopyState::observed);
    }

    /** The hub object of a copy, also of one that has no record. */
    ObjectKey sourceOf(CopyKey key);

    /** Whether a pull edge's mailbox listed the copy on behalf of this policy when Drover started. */
    boolean wasInMailboxFor(CopyKey key, ObjectKey policy);

    /** The autoscalers that were last seen to scale a workload's copy. They may have gone since. */
    Set<CopyKey> autoscalersOf(CopyKey workload);

    /** A number that is new after each change to any copy of a hub object; 0 while it has none. */
    long changedAt(ObjectKey source);

    /** A number that is new after each change to any copy on an edge. Read it before the copies. */
    long changedAt(String edge);

    /** The copies of a hub object. */
    List<CopyKey> of(ObjectKey source);

    Stream<CopyKey> on(String edge, BiPredicate<ObjectKey, CopyState> test);

    /** Whether the copy has a record that passes the test. */
    default boolean matches(CopyKey key, Predicate<CopyState> test) {
        return get(key).filter(test).isPresent();
    }

    default boolean anyOn(String edge, BiPredicate<ObjectKey, CopyState> test) {
        return on(edge, test).findAny().isPresent();
    }

    /** The copies in one Namespace on its edge that pass the test. */
    Stream<CopyKey> in(CopyKey namespace, BiPredicate<ObjectKey, CopyState> test);

    /** As {@link #anyOn}, but for a team's policy among only the copies in that team's namespace. */
    default boolean anyWithinReachOf(ObjectKey policy, String edge, BiPredicate<ObjectKey, CopyState> test) {
        return Teams.teamOf(policy)
                .map(team -> in(new CopyKey(edge, ObjectKey.ofNamespace(team)), test))
                .orElseGet(() -> on(edge, test))
                .findAny()
                .isPresent();
    }

    Stream<CopyKey> all(BiPredicate<ObjectKey, CopyState> test);

    void forEach(String edge, BiConsumer<CopyKey, CopyState> action);

    int count(String edge);

    Stream<CopyKey> unwanted();

    /** The unwanted copies in a namespace on any edge, and those of the Namespace itself. */
    Stream<CopyKey> unwantedIn(String namespace);

    /** The problems of the copies that no policy is known to want. */
    Stream<Map.Entry<CopyKey, Problem>> stuck();

    Stream<Map.Entry<CopyKey, Problem>> stuck(String edge);

    /** As {@link #stuck()}, for the copies in a namespace on any edge, and those of the Namespace itself. */
    Stream<Map.Entry<CopyKey, Problem>> stuckIn(String namespace);
}
