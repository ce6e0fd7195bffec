package dev.drover.monitor.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Ticker;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Works out the page's answers when they are asked for, one at a time, on a thread that exists only meanwhile. All who
 * ask the same share one answer, and the more it cost, the longer it is used.
 */
final class PageQueryExecutor implements AutoCloseable {
    private static final Duration SHORTEST_USE = Duration.ofSeconds(1);

    /** With a pause this many times as long as the work, a question takes under 5% of a core, whoever asks it. */
    private static final int REST = 20;

    private static final int MOST_WAITING = 64;
    private static final int MOST_BYTES = 32 << 20;

    /** So that empty answers, to questions about names that do not exist, cannot pile up. */
    private static final int LEAST_WEIGHT = 16 << 10;

    /** The tag changes with the body. The time is the ticker's, from when the work began. */
    record Answer(Buffer body, String tag, long began, Duration cost) {}

    private final Ticker ticker;
    private final Ticker effort;
    private final ExecutorService worker =
            new ThreadPoolExecutor(0, 1, 30, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MOST_WAITING), task -> {
                Thread thread = new Thread(task, "drover-page");
                thread.setDaemon(true);
                return thread;
            });
    private final AsyncCache<List<String>, Answer> recent;

    /** The effort is the calling thread's CPU time: an answer that was slow on a busy machine is no dearer for that. */
    PageQueryExecutor(Ticker ticker, Ticker effort) {
        this.ticker = ticker;
        this.effort = effort;
        this.recent = Caffeine.newBuilder()
                .ticker(ticker::nanos)
                .executor(Runnable::run)
                .maximumWeight(MOST_BYTES)
                .weigher((List<String> question, Answer answer) ->
                        LEAST_WEIGHT + answer.body().length())
                .expireAfter(Expiry.creating((List<String> question, Answer answer) -> useOf(answer)))
                .buildAsync();
    }

    /** Fails with {@link RejectedExecutionException} if too many other questions wait. */
    CompletableFuture<Answer> to(List<String> question, Supplier<JsonNode> work) {
        try {
            return recent.get(question, (same, unused) -> CompletableFuture.supplyAsync(() -> workOut(work), worker));
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    Duration ageOf(Answer answer) {
        return ticker.since(answer.began());
    }

    private Answer workOut(Supplier<JsonNode> work) {
        long began = ticker.nanos();
        long spent = effort.nanos();
        CanonicalJson body = CanonicalJson.of(work.get());
        return new Answer(Buffer.buffer(body.text()), '"' + body.hash() + '"', began, effort.since(spent));
    }

    private static Duration useOf(Answer answer) {
        Duration earned = answer.cost().multipliedBy(REST);
        return earned.compareTo(SHORTEST_USE) > 0 ? earned : SHORTEST_USE;
    }

    @Override
    public void close() {
        worker.shutdownNow();
    }
}
