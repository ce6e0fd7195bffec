package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.simulator.SimulatorClient;
import dev.drover.benchmark.workload.BenchWorkload;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs a fresh hub that holds the workload, and times how long a subject takes to reach the simulated edges. */
public final class BenchFleet implements AutoCloseable {
    public static final String NAMESPACE = "bench";
    private static final Duration BETWEEN_EDITS = Duration.ofMillis(250);
    private static final Duration PROGRESS = Duration.ofSeconds(15);

    /**
     * The times of a series of edits. The CPU time covers the pauses too, since an edit's status comes back after the
     * clock has stopped.
     */
    record EditTimes(double medianMillis, double worstMillis, double cpuMillisEach) {}

    private final BenchEnvironment bench;
    private final SimulatorClient.Edges edges;
    private final Duration delay;
    private final BenchHub hub;
    private final BenchWorkload workload;
    private final List<ObjectNode> objects;
    private int rev;

    public BenchFleet(BenchEnvironment bench, SimulatorClient.Edges edges, Duration delay) {
        this(bench, edges, delay, bench.options().objects);
    }

    BenchFleet(BenchEnvironment bench, SimulatorClient.Edges edges, Duration delay, int size, String... hubFlags) {
        this.hub = new BenchHub(0, hubFlags);
        this.bench = bench;
        this.edges = edges;
        this.delay = delay;
        this.workload = new BenchWorkload(NAMESPACE, size);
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

    FloorClient startFloor() {
        resetEdges();
        return new FloorClient(bench, edges, objects);
    }

    public DroverUnderTest startDrover() {
        resetEdges();
        return new DroverUnderTest(bench, hub);
    }

    private void resetEdges() {
        bench.simulator().all().reset();
        edges.delay(delay);
    }

    /** Returns the seconds from the start of the subject's fan-out until these edges hold every copy. */
    double timeFanOut(BenchSubject subject, SimulatorClient.Edges awaited) {
        return seconds(subject, awaited.whenEachHolds(NAMESPACE, workload.size()), subject::fanOut);
    }

    /** Edits a workload's objects in turn, so that each kind has its share. */
    EditTimes timeEdits(BenchSubject subject, BenchWorkload edited) {
        double cpu = subject.process().usage().cpuSeconds();
        double[] millis = new double[bench.options().edits];
        for (int index = 0; index < millis.length; index++) {
            millis[index] = 1000 * timeEdit(subject, edited, index % edited.size());
            pause(BETWEEN_EDITS);
        }
        double cpuMillis = 1000 * (subject.process().usage().cpuSeconds() - cpu);
        Arrays.sort(millis);
        double median = (millis[(millis.length - 1) / 2] + millis[millis.length / 2]) / 2;
        return new EditTimes(median, millis[millis.length - 1], cpuMillis / millis.length);
    }

    /** Returns the seconds from sending an edit to the hub until every edge holds it. */
    double timeEdit(BenchSubject subject, BenchWorkload edited, int index) {
        return timeEdit(subject, edited.object(index, ++rev));
    }

    double timeEdit(BenchSubject subject, ObjectNode edit) {
        return seconds(subject, edges.whenEachHolds(edit), () -> subject.onEdited(hub.apply(edit)));
    }

    private double seconds(BenchSubject subject, CompletableFuture<?> goal, Runnable act) {
        CompletableFuture<Long> end = goal.thenApply(met -> System.nanoTime());
        long start = System.nanoTime();
        act.run();
        return (await(subject, end) - start) / 1e9;
    }

    <T> T await(BenchSubject subject, CompletableFuture<T> goal) {
        long start = System.nanoTime();
        while (true) {
            T result = goal.copy()
                    .completeOnTimeout(null, PROGRESS.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            subject.requireHealthy();
            if (result != null) {
                return result;
            }
            String progress = "the edges hold " + edges.count(NAMESPACE) + " copies";
            if (secondsSince(start) > bench.options().timeout().toSeconds()) {
                throw new IllegalStateException("gave up waiting; " + progress);
            }
            bench.report().note(progress);
        }
    }

    /** Waits until neither the hub nor an edge has been written to for a while, and returns the hub's count. */
    BenchHub.Writes awaitQuiet() {
        awaitSteady(
                bench.options(), () -> List.of(hub.writes(), bench.simulator().counter("writes")));
        return hub.writes();
    }

    static void awaitSteady(BenchOptions options, Supplier<?> writes) {
        long start = System.nanoTime();
        Object last = List.of();
        int quietSeconds = 0;
        while (secondsSince(start) < options.timeout().toSeconds()) {
            Object now = writes.get();
            quietSeconds = now.equals(last) ? quietSeconds + 1 : 0;
            if (quietSeconds >= options.quietSeconds) {
                return;
            }
            last = now;
            pause(Duration.ofSeconds(1));
        }
        throw new IllegalStateException("the writes never stop");
    }

    /** Waits for a fixed time. This is only for a span that is itself part of a measurement. */
    static void pause(Duration span) {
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
