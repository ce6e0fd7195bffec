package dev.drover.routes;

import dev.drover.edge.PodReader;
import dev.drover.model.CopyKey;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Answers for each edge's pods what a test has put here; by default, that nothing is wrong. */
final class MemoryPods implements PodReader {
    final Map<String, CompletableFuture<Optional<String>>> answers = new ConcurrentHashMap<>();
    final Map<String, Integer> reads = new ConcurrentHashMap<>();

    @Override
    public CompletableFuture<Optional<String>> trouble(CopyKey copy) {
        reads.merge(copy.edge(), 1, Integer::sum);
        return answers.getOrDefault(copy.edge(), CompletableFuture.completedFuture(Optional.of("")));
    }
}
