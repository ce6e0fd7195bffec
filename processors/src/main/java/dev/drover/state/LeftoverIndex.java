package dev.drover.state;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.state.table.CopiesByEdgeCounter;
import dev.drover.state.table.CopyTable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the copies that are unwanted, and those that are stuck: copies that have a problem, and that no policy is known
 * to want. One mistake can make that every copy in the fleet, so it only counts them, and a search reads the records of
 * the edges that have any. The {@link CopyIndex} updates it and starts each search under its lock, so that no search
 * misses a record that is visible and not yet counted. The streams read the records without that lock.
 */
final class LeftoverIndex {
    private final CopyTable<CopyState> records;
    private final CopiesByEdgeCounter unwanted = new CopiesByEdgeCounter();
    private final CopiesByEdgeCounter stuck = new CopiesByEdgeCounter();
    private final ChangeLog<String> namespacesWithChangedProblems = new ChangeLog<>();

    LeftoverIndex(CopyTable<CopyState> records) {
        this.records = records;
    }

    /** A null record is a copy that is not tracked. */
    void update(CopyKey key, @Nullable CopyState before, @Nullable CopyState after) {
        unwanted.update(key, before != null && before.isUnwanted(), after != null && after.isUnwanted());
        Problem was = stuckProblem(before);
        Problem is = stuckProblem(after);
        if (!Objects.equals(was, is)) {
            stuck.update(key, was != null, is != null);
            namespacesWithChangedProblems.append(List.of(key.object().ownNamespace()));
        }
    }

    private static @Nullable Problem stuckProblem(@Nullable CopyState copy) {
        return copy == null || copy.isWanted() ? null : copy.problem();
    }

    Stream<CopyKey> unwanted() {
        return unwanted.edges().stream().flatMap(edge -> records.on(edge, (object, copy) -> copy.isUnwanted()));
    }

    Stream<CopyKey> unwantedIn(String namespace) {
        return unwanted.edgesWithAnyIn(namespace).stream().flatMap(edge -> in(edge, namespace, CopyState::isUnwanted));
    }

    Stream<Map.Entry<CopyKey, Problem>> stuck() {
        return stuck.edges().stream().flatMap(this::stuckOn);
    }

    Stream<Map.Entry<CopyKey, Problem>> stuckOn(String edge) {
        return stuck.hasAnyOn(edge)
                ? withProblems(records.on(edge, (object, copy) -> stuckProblem(copy) != null))
                : Stream.empty();
    }

    Stream<Map.Entry<CopyKey, Problem>> stuckIn(String namespace) {
        return withProblems(stuck.edgesWithAnyIn(namespace).stream()
                .flatMap(edge -> in(edge, namespace, copy -> stuckProblem(copy) != null)));
    }

    private Stream<Map.Entry<CopyKey, Problem>> withProblems(Stream<CopyKey> keys) {
        return keys.mapMulti((key, entries) -> {
            Problem problem = stuckProblem(records.get(key));
            if (problem != null) {
                entries.accept(Map.entry(key, problem));
            }
        });
    }

    /** A Namespace counts as being in itself, and as the only cluster-scoped object that is in any namespace. */
    private Stream<CopyKey> in(String edge, String namespace, Predicate<CopyState> test) {
        CopyKey own = new CopyKey(edge, ObjectKey.ofNamespace(namespace));
        return Stream.concat(
                Stream.ofNullable(records.get(own)).filter(test).map(copy -> own),
                records.in(
                        edge, namespace, (object, copy) -> object.ownNamespace().equals(namespace) && test.test(copy)));
    }

    ChangeLog<String>.Cursor newStuckCursor() {
        return namespacesWithChangedProblems.newCursor();
    }
}
