package dev.drover.monitor.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Ticker;
import dev.drover.monitor.rules.FleetSnapshot;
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
import org.jspecify.annotations.Nullable;

/**
 * Runs the fleet page's queries one at a time and caches their answers. Event loops submit them, and they run on the
 * thread {@code drover-page}, which ends when idle. Equal queries share an answer, which is cached for longer the more
 * CPU time it cost.
 */
final class PageQueryExecutor implements AutoCloseable {
    private static final Duration MIN_TIME_TO_LIVE = Duration.ofSeconds(1);

    /** An answer is cached for this many times its cost, so a query takes under 5% of a core however many ask it. */
    private static final int COST_FACTOR = 20;

    private static final int MAX_WAITING = 64;
    private static final int MAX_BYTES = 32 << 20;

    /** Keeps empty answers, to queries for names that do not exist, from piling up. */
    private static final int MIN_WEIGHT = 16 << 10;

    /** {@code tag} is the body's ETag, and {@code began} the ticker's reading when its data was read. */
    record Answer(Buffer body, String tag, long began, Duration cost) {}

    private record SharedSnapshot(List<String> key, FleetSnapshot snapshot, long began, Duration timeToLive) {}

    private final Ticker ticker;
    private final Ticker cpuTime;
    private final ExecutorService worker =
            new ThreadPoolExecutor(0, 1, 30, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_WAITING), task -> {
                Thread thread = new Thread(task, "drover-page");
                thread.setDaemon(true);
                return thread;
            });
    private final AsyncCache<List<String>, Answer> recent;

    /** Only a running query uses these two: the last snapshot, and when the data of that query was read. */
    private volatile @Nullable SharedSnapshot shared;

    private volatile long dataReadAt;

    /** Cost is the calling thread's CPU time, so that a busy machine does not make an answer seem more expensive. */
    PageQueryExecutor(Ticker ticker, Ticker cpuTime) {
        this.ticker = ticker;
        this.cpuTime = cpuTime;
        this.recent = Caffeine.newBuilder()
                .ticker(ticker::nanos)
                .executor(Runnable::run)
                .maximumWeight(MAX_BYTES)
                .weigher((List<String> key, Answer answer) ->
                        MIN_WEIGHT + answer.body().length())
                .expireAfter(Expiry.creating((List<String> key, Answer answer) -> timeToLive(answer)))
                .buildAsync();
    }

    /** Fails with {@link RejectedExecutionException} if too many other queries wait. */
    CompletableFuture<Answer> submit(List<String> key, Supplier<JsonNode> query) {
        try {
            return recent.get(key, (same, unused) -> CompletableFuture.supplyAsync(() -> run(query), worker));
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    Duration ageOf(Answer answer) {
        return ticker.since(answer.began());
    }

    /** Gives a running query the last snapshot of this key, or a new one once that has outlived its cost. */
    FleetSnapshot snapshot(List<String> key, Supplier<FleetSnapshot> take) {
        SharedSnapshot last = shared;
        if (last != null && last.key().equals(key) && !ticker.hasPassed(last.timeToLive(), last.began())) {
            dataReadAt = last.began();
            return last.snapshot();
        }

        long spent = cpuTime.nanos();
        FleetSnapshot snapshot = take.get();
        shared = new SharedSnapshot(
                key, snapshot, dataReadAt, cpuTime.since(spent).multipliedBy(COST_FACTOR));
        return snapshot;
    }

    private Answer run(Supplier<JsonNode> query) {
        dataReadAt = ticker.nanos();
        long spent = cpuTime.nanos();
        CanonicalJson body = CanonicalJson.of(query.get());
        return new Answer(Buffer.buffer(body.text()), '"' + body.hash() + '"', dataReadAt, cpuTime.since(spent));
    }

    private static Duration timeToLive(Answer answer) {
        Duration earned = answer.cost().multipliedBy(COST_FACTOR);
        return earned.compareTo(MIN_TIME_TO_LIVE) > 0 ? earned : MIN_TIME_TO_LIVE;
    }

    @Override
    public void close() {
        worker.shutdownNow();
    }
}
