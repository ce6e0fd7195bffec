package dev.drover.itest.convergence.generator;

import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.model.TestStep.Isolation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Draws what befalls agents and their links. It has dice of its own, so the other moves are alike in every mode. */
final class NetworkFaultGenerator {
    private final SeededRandom dice;
    private final List<String> edges;
    private final Supplier<Isolation> ways;
    private final List<TestStep.Isolate> lasting = new ArrayList<>();
    private int watchedEnds;

    NetworkFaultGenerator(long seed, List<String> pullEdges) {
        this.dice = new SeededRandom(~seed);
        this.edges = pullEdges;
        this.ways = dice.deck(List.of(Isolation.values()));
    }

    /**
     * Mostly nothing.
     *
     * @param isWatched whether Drover and the hub are running
     */
    List<TestStep> step(boolean isWatched) {
        if (!edges.isEmpty() && dice.oneIn(15)) {
            return begin(ways.get());
        }
        return !lasting.isEmpty() && dice.oneIn(12) ? end(dice.pick(lasting), isWatched) : List.of();
    }

    /** For the end of a round, when all else is running again. */
    List<TestStep> endAll(boolean isWatched) {
        return List.copyOf(lasting).stream()
                .flatMap(isolation -> end(isolation, isWatched).stream())
                .toList();
    }

    /** Empty if that agent is down already, or if the edge has none. */
    List<TestStep> killAgent(String edge) {
        TestStep.Isolate kill = new TestStep.Isolate(Isolation.KILL_THE_AGENT, edge);
        if (!edges.contains(edge) || lasting.contains(kill)) {
            return List.of();
        }
        lasting.add(kill);
        return List.of(kill);
    }

    /** An agent may be killed, and come back, while its link is down. */
    private List<TestStep> begin(Isolation how) {
        List<TestStep.Isolate> open = edges.stream()
                .map(edge -> new TestStep.Isolate(how, edge))
                .filter(next -> lasting.stream().noneMatch(next::overlaps))
                .toList();
        if (open.isEmpty()) {
            return List.of();
        }
        TestStep.Isolate next = dice.pick(open);
        lasting.add(next);
        return List.of(next);
    }

    private List<TestStep> end(TestStep.Isolate isolation, boolean isWatched) {
        lasting.remove(isolation);
        return isWatched && watchedEnds++ % 4 == 1
                ? List.of(new TestStep.Miss(isolation.edge()), new TestStep.Mend(isolation))
                : List.of(new TestStep.Mend(isolation));
    }
}
