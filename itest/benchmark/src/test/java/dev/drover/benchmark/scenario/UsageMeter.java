package dev.drover.benchmark.scenario;

import dev.drover.benchmark.process.BenchProcess;
import java.util.Map;
import java.util.TreeMap;

/** Measures the writes, storage and CPU time that a hub and its Drover use after the meter has been created. */
final class UsageMeter {
    /**
     * What has been used since the meter was created.
     *
     * @param writes by resource
     * @param cpuSeconds by program
     */
    record Reading(double seconds, Map<String, Long> writes, long storedBytes, Map<String, Double> cpuSeconds) {}

    private final BenchHub hub;
    private final BenchProcess drover;
    private final Map<String, Long> writes;
    private final long storedBytes;
    private final Map<String, Double> cpuSeconds;
    private final long start;

    UsageMeter(BenchHub hub, BenchProcess drover) {
        this.hub = hub;
        this.drover = drover;
        this.writes = hub.writesByKind();
        this.storedBytes = hub.storedBytes();
        this.cpuSeconds = cpuSeconds();
        this.start = System.nanoTime();
    }

    double seconds() {
        return BenchFleet.secondsSince(start);
    }

    Reading read() {
        Map<String, Double> cpu = cpuSeconds();
        cpu.replaceAll((program, used) -> used - cpuSeconds.get(program));
        Map<String, Long> more = new TreeMap<>(hub.writesByKind());
        more.replaceAll((kind, count) -> count - writes.getOrDefault(kind, 0L));
        more.values().removeIf(count -> count == 0);
        return new Reading(seconds(), more, hub.storedBytes() - storedBytes, cpu);
    }

    private Map<String, Double> cpuSeconds() {
        Map<String, Double> cpu = new TreeMap<>(Map.of("Drover", drover.usage().cpuSeconds()));
        hub.servers().forEach((name, usage) -> cpu.put(name, usage.cpuSeconds()));
        return cpu;
    }
}
