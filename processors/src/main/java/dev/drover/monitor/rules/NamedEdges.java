package dev.drover.monitor.rules;

import dev.drover.core.ProblemReason;
import dev.drover.spi.EdgeListCodec;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * Chooses the edges that the metrics' labels name, the unhealthy first. An edge keeps its series until a worse one
 * needs the room, because an alert starts its wait again when its series ends.
 */
public final class NamedEdges {
    /** The label under which the problems of all other edges are summed. No edge can have this name. */
    public static final String OTHERS = "(others)";

    private NamedEdges() {}

    /** The part of {@code isReady} that gets series, given the edges that have one now. */
    public static Map<String, Boolean> readiness(Map<String, Boolean> isReady, Set<String> named) {
        return worst(isReady, ready -> ready ? 1 : 0, named);
    }

    /** The problems by edge, with those of the edges that get no series summed under {@link #OTHERS}. */
    public static Map<String, Map<ProblemReason, Long>> problems(
            Map<String, Map<ProblemReason, Long>> byEdge, Set<String> named) {
        Map<String, Map<ProblemReason, Long>> shown = new HashMap<>(worst(byEdge, NamedEdges::rankOf, named));
        byEdge.forEach((edge, counts) -> {
            if (!shown.containsKey(edge)) {
                Map<ProblemReason, Long> sums =
                        shown.computeIfAbsent(OTHERS, same -> new EnumMap<>(ProblemReason.class));
                counts.forEach((reason, count) -> sums.merge(reason, count, Long::sum));
            }
        });
        return shown;
    }

    private static int rankOf(Map<ProblemReason, Long> counts) {
        return switch (Collections.min(counts.keySet())) {
            case HELD -> 3;
            case UNREACHABLE -> 2;
            case NOT_READY -> 1;
            default -> 0;
        };
    }

    private static <V> Map<String, V> worst(Map<String, V> byEdge, ToIntFunction<V> rank, Set<String> named) {
        if (byEdge.size() <= EdgeListCodec.MOST_NAMED) {
            return byEdge;
        }

        record Ranked<T>(int rank, String edge, T value) {}
        return byEdge.entrySet().stream()
                .map(each -> new Ranked<>(
                        2 * rank.applyAsInt(each.getValue()) + (named.contains(each.getKey()) ? 0 : 1),
                        each.getKey(),
                        each.getValue()))
                .sorted(Comparator.comparingInt(Ranked::rank))
                .limit(EdgeListCodec.MOST_NAMED)
                .collect(Collectors.toMap(Ranked::edge, Ranked::value));
    }
}
