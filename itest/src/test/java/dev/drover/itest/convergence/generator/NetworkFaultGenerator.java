package dev.drover.itest.convergence.generator;

import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.model.TestStep.Isolation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Generates the faults of agents and of their connections to the hub. It has a random source of its own, so that the
 * other steps are the same in push mode and in pull mode.
 */
final class NetworkFaultGenerator {
    private final SeededRandom random;
    private final List<String> edges;
    private final Supplier<Isolation> ways;
    private final List<TestStep.Isolate> lasting = new ArrayList<>();
    private int watchedEnds;

    NetworkFaultGenerator(long seed, List<String> pullEdges) {
        this.random = new SeededRandom(~seed);
        this.edges = pullEdges;
        this.ways = random.shuffledCycle(List.of(Isolation.values()));
    }

    /**
     * Starts or ends a fault now and then, and mostly returns no step.
     *
     * @param isWatched whether Drover and the hub are running
     */
    List<TestStep> next(boolean isWatched) {
        if (!edges.isEmpty() && random.oneIn(15)) {
            return begin(ways.get());
        }
        return !lasting.isEmpty() && random.oneIn(12) ? end(random.pick(lasting), isWatched) : List.of();
    }

    /** Ends every fault. It is called at the end of a round, when all else is running again. */
    List<TestStep> endAll(boolean isWatched) {
        return List.copyOf(lasting).stream()
                .flatMap(isolation -> end(isolation, isWatched).stream())
                .toList();
    }

    /** Returns no step if that agent is down already, or if the edge has no agent. */
    List<TestStep> killAgent(String edge) {
        TestStep.Isolate kill = new TestStep.Isolate(Isolation.KILL_THE_AGENT, edge);
        if (!edges.contains(edge) || lasting.contains(kill)) {
            return List.of();
        }
        lasting.add(kill);
        return List.of(kill);
    }

    /** An agent may be killed and restarted while its connection is down. */
    private List<TestStep> begin(Isolation how) {
        List<TestStep.Isolate> open = edges.stream()
                .map(edge -> new TestStep.Isolate(how, edge))
                .filter(next -> lasting.stream().noneMatch(next::overlaps))
                .toList();
        if (open.isEmpty()) {
            return List.of();
        }
        TestStep.Isolate next = random.pick(open);
        lasting.add(next);
        return List.of(next);
    }

    private List<TestStep> end(TestStep.Isolate isolation, boolean isWatched) {
        lasting.remove(isolation);
        return isWatched && watchedEnds++ % 4 == 1
                ? List.of(new TestStep.AwaitUnreachable(isolation.edge()), new TestStep.EndIsolation(isolation))
                : List.of(new TestStep.EndIsolation(isolation));
    }
}
