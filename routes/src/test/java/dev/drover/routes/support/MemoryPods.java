package dev.drover.routes.support;

import dev.drover.core.CopyKey;
import dev.drover.delivery.PodReader;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Answers for each edge's pods what a test has put here; by default, that nothing is wrong. */
public final class MemoryPods implements PodReader {
    public final Map<String, CompletableFuture<Optional<String>>> answers = new ConcurrentHashMap<>();
    public final Map<String, Integer> reads = new ConcurrentHashMap<>();

    @Override
    public CompletableFuture<Optional<String>> diagnose(CopyKey copy) {
        reads.merge(copy.edge(), 1, Integer::sum);
        return answers.getOrDefault(copy.edge(), CompletableFuture.completedFuture(Optional.of("")));
    }
}
