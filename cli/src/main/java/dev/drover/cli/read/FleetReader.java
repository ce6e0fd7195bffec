package dev.drover.cli.read;

import dev.drover.cli.output.EdgeGroupText;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Asks many edges at once for a query, prints what they answer as it arrives, and remembers those that do not. */
public final class FleetReader {
    /** Edges that never answer cost one timeout for each batch of this size. */
    private static final int THREADS = 64;

    /** Long enough for the rows of a small fleet to be printed together, and so aligned. */
    private static final Duration REDRAW_INTERVAL = Duration.ofMillis(500);

    private static final int NAMES_IN_A_LINE = 10;

    private final EdgeAccess access;
    private final ObjectPrinter printer;
    private final Map<String, String> failures = new ConcurrentSkipListMap<>(EdgeGroupText.ORDER);

    public FleetReader(EdgeAccess access, ObjectPrinter printer) {
        this.access = access;
        this.printer = printer;
    }

    /** Returns the edges that answered, and do not serve the kind. */
    public List<String> read(List<String> edges, EdgeObjectReader reader) {
        Queue<String> lacking = new ConcurrentLinkedQueue<>();
        ExecutorService threads = Executors.newFixedThreadPool(THREADS, new DefaultThreadFactory("drover-get", true));
        try {
            List<CompletableFuture<Void>> reads = edges.stream()
                    .map(edge -> CompletableFuture.runAsync(() -> readOne(edge, reader, lacking), threads))
                    .toList();
            CompletableFuture<Void> all = CompletableFuture.allOf(reads.toArray(CompletableFuture<?>[]::new));
            while (!endsSoon(all) && printer.isOpen()) {
                List<String> waiting = IntStream.range(0, edges.size())
                        .filter(at -> !reads.get(at).isDone())
                        .mapToObj(edges::get)
                        .toList();
                printer.flush((edges.size() - waiting.size()) + " of " + edges.size() + " edges done; waiting for "
                        + MessageText.firstFew(waiting));
            }
            printer.flush("");
        } finally {
            threads.shutdownNow();
        }
        return lacking.stream().sorted(EdgeGroupText.ORDER).toList();
    }

    /** Waits until the reads end, or it is time to print again. */
    private static boolean endsSoon(CompletableFuture<Void> reads) {
        return reads.thenApply(done -> true)
                .completeOnTimeout(false, REDRAW_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private void readOne(String edge, EdgeObjectReader reader, Queue<String> lacking) {
        try {
            if (!access.read(
                    edge, server -> reader.read(server, (resource, page) -> printer.add(edge, resource, page)))) {
                lacking.add(edge);
            }
        } catch (DroverException failure) {
            failures.putIfAbsent(edge, String.valueOf(failure.getMessage()));
        }
    }

    public boolean hasFailures() {
        return !failures.isEmpty();
    }

    /** Names every edge that has failed. Those with the same cause share a line. */
    public List<String> describeFailures() {
        Map<String, List<String>> byCause = new LinkedHashMap<>();
        failures.forEach((edge, cause) ->
                byCause.computeIfAbsent(cause, same -> new ArrayList<>()).add(edge));
        List<String> lines = new ArrayList<>();
        byCause.forEach((cause, edges) -> {
            for (int from = 0; from < edges.size(); from += NAMES_IN_A_LINE) {
                lines.add(String.join(", ", edges.subList(from, Math.min(edges.size(), from + NAMES_IN_A_LINE))) + ": "
                        + cause);
            }
        });
        return lines;
    }
}
