package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.simulator.SimulatorClient;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A fresh hub that holds the workload, a range of edges, and the clock by which any contender is timed. */
public final class BenchFleet implements AutoCloseable {
    public static final String NAMESPACE = "bench";
    private static final Duration BETWEEN_EDITS = Duration.ofMillis(250);
    private static final Duration PROGRESS = Duration.ofSeconds(15);

    /** The CPU time covers the pauses too, since an edit's status comes back after the clock has stopped. */
    record Edits(double medianMillis, double worstMillis, double cpuMillisEach) {}

    private final BenchEnvironment rig;
    private final SimulatorClient.Edges edges;
    private final Duration delay;
    private final BenchHub hub = new BenchHub(0);
    private final BenchWorkload workload;
    private final List<ObjectNode> objects;
    private int rev;

    public BenchFleet(BenchEnvironment rig, SimulatorClient.Edges edges, Duration delay) {
        this.rig = rig;
        this.edges = edges;
        this.delay = delay;
        this.workload = new BenchWorkload(NAMESPACE, rig.options().objects);
        this.objects = hub.store(workload);
    }

    BenchHub hub() {
        return hub;
    }

    SimulatorClient.Edges edges() {
        return edges;
    }

    BenchWorkload workload() {
        return workload;
    }

    BaselineClient startFloor() {
        resetEdges();
        return new BaselineClient(rig, edges, objects);
    }

    public DroverUnderTest startDrover() {
        resetEdges();
        return new DroverUnderTest(rig, hub);
    }

    private void resetEdges() {
        rig.simulator().all().reset();
        edges.delay(delay);
    }

    /** The seconds from the contender's start until these edges hold every copy. */
    double fanOut(BenchSubject contender, SimulatorClient.Edges awaited) {
        return seconds(contender, awaited.holding(NAMESPACE, workload.size()), contender::fanOut);
    }

    /** Edits a workload's objects in turn, so that each kind has its share. */
    Edits edits(BenchSubject contender, BenchWorkload edited) {
        double cpu = contender.program().usage().cpuSeconds();
        double[] millis = new double[rig.options().edits];
        for (int index = 0; index < millis.length; index++) {
            millis[index] = 1000 * edit(contender, edited, index % edited.size());
            letPass(BETWEEN_EDITS);
        }
        double cpuMillis = 1000 * (contender.program().usage().cpuSeconds() - cpu);
        Arrays.sort(millis);
        double median = (millis[(millis.length - 1) / 2] + millis[millis.length / 2]) / 2;
        return new Edits(median, millis[millis.length - 1], cpuMillis / millis.length);
    }

    /** The seconds from sending an edit to the hub until every edge holds it. */
    double edit(BenchSubject contender, BenchWorkload edited, int index) {
        ObjectNode edit = edited.object(index, ++rev);
        return seconds(contender, edges.holding(edit), () -> contender.edited(hub.apply(edit)));
    }

    private double seconds(BenchSubject contender, CompletableFuture<?> goal, Runnable act) {
        CompletableFuture<Long> end = goal.thenApply(met -> System.nanoTime());
        long start = System.nanoTime();
        act.run();
        return (await(contender, end) - start) / 1e9;
    }

    <T> T await(BenchSubject contender, CompletableFuture<T> goal) {
        long start = System.nanoTime();
        while (true) {
            T result = goal.copy()
                    .completeOnTimeout(null, PROGRESS.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            contender.requireWell();
            if (result != null) {
                return result;
            }
            String progress = "the edges hold " + edges.count(NAMESPACE) + " copies";
            if (secondsSince(start) > rig.options().patience().toSeconds()) {
                throw new IllegalStateException("gave up waiting; " + progress);
            }
            rig.report().note(progress);
        }
    }

    /** Waits until neither the hub nor an edge has been written to for a while, and returns the hub's count. */
    BenchHub.Writes awaitQuiet() {
        awaitSteady(rig.options(), () -> List.of(hub.writes(), rig.simulator().counter("writes")));
        return hub.writes();
    }

    static void awaitSteady(BenchOptions options, Supplier<?> writes) {
        long start = System.nanoTime();
        Object last = List.of();
        int quietSeconds = 0;
        while (secondsSince(start) < options.patience().toSeconds()) {
            Object now = writes.get();
            quietSeconds = now.equals(last) ? quietSeconds + 1 : 0;
            if (quietSeconds >= options.quietSeconds) {
                return;
            }
            last = now;
            letPass(Duration.ofSeconds(1));
        }
        throw new IllegalStateException("the writes never stop");
    }

    /** For a span that is itself part of a measurement. */
    static void letPass(Duration span) {
        new CompletableFuture<Void>()
                .completeOnTimeout(null, span.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    @Override
    public void close() {
        hub.close();
    }
}
