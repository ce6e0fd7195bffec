package dev.drover.monitor.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.core.Json;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageQueryExecutorTest {
    private final AtomicLong now = new AtomicLong();
    private final AtomicInteger counts = new AtomicInteger();
    private final CompletableFuture<Void> mayWork = new CompletableFuture<>();
    private final PageQueryExecutor queryExecutor = new PageQueryExecutor(now::get, now::get);

    @AfterEach
    void close() {
        mayWork.complete(null);
        queryExecutor.close();
    }

    private CompletableFuture<PageQueryExecutor.Answer> ask(String question, long costMillis) {
        return queryExecutor.submit(List.of(question), () -> {
            mayWork.join();
            pass(costMillis);
            return Json.object().put("count", counts.incrementAndGet());
        });
    }

    private void pass(long millis) {
        now.addAndGet(Duration.ofMillis(millis).toNanos());
    }

    @ParameterizedTest
    @CsvSource({"1, 1000", "400, 8000"})
    void viewersShareAnAnswerForLongerTheMoreItCost(long cost, long use) {
        List<CompletableFuture<PageQueryExecutor.Answer>> viewers =
                IntStream.range(0, 500).mapToObj(each -> ask("fleet", cost)).toList();
        mayWork.complete(null);
        PageQueryExecutor.Answer first = viewers.get(0).join();
        assertThat(viewers).allSatisfy(viewer -> assertThat(viewer.join()).isSameAs(first));
        ask("later", 0).join(); // The one thread has by now dated the first.

        pass(use - 1);
        assertThat(ask("fleet", cost).join()).isSameAs(first);
        assertThat(queryExecutor.ageOf(first)).hasMillis(cost + use - 1);
        pass(2);
        assertThat(ask("fleet", cost).join().tag()).isNotEqualTo(first.tag());
    }

    @Test
    void aFloodOfQueriesIsRefusedAndAFailureIsNotCached() {
        List<CompletableFuture<PageQueryExecutor.Answer>> flood =
                IntStream.range(0, 100).mapToObj(each -> ask("q" + each, 0)).toList();
        assertThat(flood.get(99)).isCompletedExceptionally();

        mayWork.complete(null);
        await().until(() -> flood.stream().allMatch(CompletableFuture::isDone));
        assertThat(ask("q99", 0)).succeedsWithin(Duration.ofSeconds(30));
    }
}
