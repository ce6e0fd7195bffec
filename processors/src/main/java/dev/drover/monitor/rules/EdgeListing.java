package dev.drover.monitor.rules;

import dev.drover.monitor.rules.FleetSnapshot.Column;
import dev.drover.monitor.rules.FleetSnapshot.Row;
import dev.drover.spi.EdgeListCodec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The part of a large fleet that the page gets at once: the edges that pass its filter, worst first. The page filters a
 * small fleet by itself, so {@code view.js} has the same rules, and {@code states.js} the same order.
 *
 * @param matching how many edges pass the filter
 * @param offset how many of those come before the rows
 * @param states how many edges are in each state, of those that match the filter's text
 */
public record EdgeListing(List<Row> rows, int matching, int offset, Map<String, Integer> states) {
    private static final String READY = "Ready";

    private static final List<String> WORST_FIRST = List.of("""
            Failed NotReady Unreachable ListFailed HubBehind WithdrawalHeld Leftover Silent Connecting Pending Draining
            Drained Cordoned Suspended Held Ready Empty""".split("\\s+"));

    private static final Set<String> OUT_OF_SIGHT =
            Set.of("Unreachable", EdgeFlags.SILENT, EdgeFlags.CONNECTING, "ListFailed");

    /**
     * What the viewer asks for.
     *
     * @param edges an {@link EdgeSelector}. One that is malformed matches no edge
     * @param policies parts of policies' names, any of which may match
     * @param state empty for every state
     */
    public record EdgeFilter(String edges, String policies, String state, int offset) {}

    private record RankedRow(Row row, int rank) {}

    /** {@code names} has the name under which the page shows each of the snapshot's policies. */
    public static EdgeListing of(FleetSnapshot snapshot, List<String> names, EdgeFilter filter) {
        List<String> policyTerms = terms(filter.policies());
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            String name = names.get(index).toLowerCase(Locale.ROOT);
            if (policyTerms.isEmpty() || policyTerms.stream().anyMatch(name::contains)) {
                columns.add(snapshot.policies().get(index));
            }
        }

        Optional<EdgeSelector> selector = EdgeSelector.parse(filter.edges());
        Map<String, Integer> states = new TreeMap<>();
        List<RankedRow> passing = new ArrayList<>();
        for (Row row : snapshot.edges()) {
            if (selector.isPresent() && selector.get().matches(row.name(), row.labels())) {
                Set<String> words = statesOf(row, columns, snapshot);
                words.forEach(word -> states.merge(word, 1, Integer::sum));
                if (filter.state().isEmpty() || words.contains(filter.state())) {
                    passing.add(new RankedRow(row, rankOf(words)));
                }
            }
        }

        int lastOffset = Math.max(0, passing.size() - 1) / EdgeListCodec.MOST_NAMED * EdgeListCodec.MOST_NAMED;
        int offset = Math.max(0, Math.min(filter.offset(), lastOffset));
        List<Row> rows = passing.stream()
                .sorted(Comparator.comparingInt(RankedRow::rank))
                .skip(offset)
                .limit(EdgeListCodec.MOST_NAMED)
                .map(RankedRow::row)
                .toList();
        return new EdgeListing(rows, passing.size(), offset, states);
    }

    private static List<String> terms(String text) {
        return Stream.of(text.toLowerCase(Locale.ROOT).split("[\\s,]+"))
                .filter(term -> !term.isEmpty())
                .toList();
    }

    /** An edge is ready only if Drover sees it, and no copy on it is anything else. */
    private static Set<String> statesOf(Row edge, List<Column> columns, FleetSnapshot snapshot) {
        Set<String> words = new HashSet<>();
        columns.forEach(column -> words.addAll(statesIn(column, edge)));
        List<String> flags = edge.flags().stream().map(FleetSnapshot.Flag::word).toList();
        boolean isReady =
                words.remove(READY) && words.isEmpty() && flags.stream().noneMatch(OUT_OF_SIGHT::contains);

        words.addAll(flags);
        if (edge.leftovers() > 0) {
            words.add(EdgeFlags.LEFTOVER);
        }
        if (isReady) {
            words.add(READY);
        }
        if (words.isEmpty()
                && snapshot.policies().stream()
                        .allMatch(column -> statesIn(column, edge).isEmpty())) {
            words.add("Empty");
        }
        return words;
    }

    private static Set<String> statesIn(Column column, Row edge) {
        return column.cells().getOrDefault(edge.name(), Map.of()).keySet();
    }

    /** An edge that is in no state, since no visible policy has chosen it, comes last. */
    private static int rankOf(Set<String> words) {
        return words.stream().mapToInt(WORST_FIRST::indexOf).min().orElse(WORST_FIRST.size());
    }
}
